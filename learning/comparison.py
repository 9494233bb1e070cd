"""The runs of a comparison. Each is kept on disk under a hash of all that decides its result."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from learning import evaluation, tuning
from learning.handcrafted import Handcrafted, Priority
from learning.lessons import Lesson, take
from learning.policy import RandomPolicy, Strategy
from learning.training import Progress
from learning.workers import spread
from simulator.environment import World
from woz_core import arrays
from woz_core.compiled import Array
from woz_core.errors import WozlabError
from woz_core.state.space import usual_space
from woz_core.study.domain import Domain

KIND = arrays.Kind("comparison run", 1)
CURVE_DIALOGUES = 2000  # that each point of a learning curve is measured on
BASELINES: dict[str, Callable[[World, np.random.Generator], Strategy]] = {
    tuning.NAME: lambda world, _: tuning.tune(world).strategy,
    "handcrafted": lambda world, _: Handcrafted(world.entities).strategy,
    "priority": lambda world, _: Strategy(Priority(world.entities), usual_space(world.entities)),
    "random": lambda world, rng: Strategy(RandomPolicy(rng), usual_space(world.entities)),
}
Result = dict[str, Array]


class Run(NamedTuple):
    """A learner is tested with its own seed, and a baseline with every seed of the comparison."""

    lesson: Lesson | str  # or the name of a baseline
    worlds: list[World]  # to test in; the first is the one to learn in
    seeds: list[int]
    dialogues: int

    @property
    def key(self) -> str:
        return arrays.fingerprint((_code(), *self))


@cache
def _code() -> str:
    """A run made by other code is not reused."""
    digest = hashlib.sha256()
    for package in ("learning", "simulator", "woz_core.state"):
        spec = find_spec(package)
        for path in sorted(Path(str(spec and spec.origin)).parent.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def carry_out(run: Run) -> Result:
    """`reward`, `success` and `turns` are [seeds, worlds, dialogues]."""
    lesson, worlds, seeds, dialogues = run
    curve = []
    if isinstance(lesson, str):
        strategy = BASELINES[lesson](worlds[0], np.random.default_rng(seeds[0]))
    else:
        trained = take(lesson, snapshots=True)
        strategy = Strategy(trained.policy, lesson.space)
        total = len(trained.outcomes)
        points = {n: p for n, p in trained.snapshots.items() if n < total} | {total: trained.policy}
        for number, policy in points.items():
            met = evaluation.run(
                worlds[0], Strategy(policy, lesson.space), CURVE_DIALOGUES, seeds[0]
            )
            curve.append((number, met["reward"].mean(), met["success"].mean()))
    met = np.array([[evaluation.run(w, strategy, dialogues, s) for w in worlds] for s in seeds])
    measured = {name: met[name].astype(np.float32) for name in evaluation.Score._fields}
    return measured | {"curve": np.reshape(curve, (-1, 3))}


def complete(
    runs: Sequence[Run],
    folder: Path,
    domain: Domain,
    workers: int,
    scheduler: str | None,
    progress: Progress | None,
) -> tuple[list[Result], int]:
    """Every run's result, and how many of them were on disk already."""
    paths = [folder / f"{run.key}.npz" for run in runs]
    results = {n: r for n, path in enumerate(paths) if (r := _stored(path, domain))}
    missing = [n for n in range(len(runs)) if n not in results]
    folder.mkdir(parents=True, exist_ok=True)
    for place, result in spread(carry_out, [runs[n] for n in missing], workers, scheduler):
        arrays.save(paths[missing[place]], KIND, domain, {}, result)
        results[missing[place]] = result
        if progress:
            progress(len(results), len(runs))
    return [results[n] for n in range(len(runs))], len(runs) - len(missing)


def _stored(path: Path, domain: Domain) -> Result | None:
    try:
        return arrays.load(path, KIND, domain, "").arrays if path.exists() else None
    except WozlabError:
        return None
