"""Comparing algorithms over seeds, error rates and user models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from learning import comparison
from learning.comparison import BASELINES, Result, Run
from learning.evaluation import Estimate, Score, mean_of
from learning.lessons import SOURCES, prepare
from learning.settings import choose_settings, suitable_space
from learning.workers import count_workers
from simulator.assembly import Setup, assemble, user_variants
from woz_core.compiled import Array
from woz_core.errors import WozlabError, require_choice, require_seed, require_whole
from woz_core.files import replacing
from woz_core.study.folder import Folder, Study
from wozlab.api import Names, Progress, listed

MOST_SEEDS, MOST_TESTED = 100, 200_000
DEFAULT_ALGORITHMS = ("sarsa", "monte-carlo", "gp-sarsa")


@dataclass(frozen=True)
class Comparison:
    """All of it is simulated. An interval is 95%, over seeds, or with one seed, over dialogues."""

    results: pd.DataFrame  # a row for each error rate, user model and policy
    pairs: pd.DataFrame  # the lead of each policy over each later one, on the same users
    curves: pd.DataFrame  # the greedy policy's reward and success along each run
    seeds: int
    runs: int
    resumed: int  # those of them that an earlier call had finished
    simulator: Setup  # at the first error rate
    files: list[Path]


def compare(
    folder: Folder,
    algorithms: Names = DEFAULT_ALGORITHMS,
    *,
    seeds: int = 3,
    error_rates: Sequence[float] = (),
    dialogues: int | None = None,
    test_dialogues: int = 10_000,
    source: str = "simulator",
    user: str | None = None,
    reward: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    seed: int = 0,
    out: Folder | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """An algorithm is `name`, `name:summary` or `name:summary:tracker`."""
    first, workers = require_seed(seed), count_workers(jobs)
    each_seed = [*range(first, first + require_whole("seeds", seeds, 1, MOST_SEEDS))]
    tested = require_whole("test dialogues", test_dialogues, 2, MOST_TESTED)
    require_choice("source", source, SOURCES)
    study, names = Study(folder), [*dict.fromkeys(listed(algorithms))]
    target = study.reports / "comparison" if out is None else Path(out)
    if target.is_file() or study.owns(target):
        raise WozlabError(f"{target}: a file, or a part of the study. Give --out another folder.")
    rates: list[float | None] = [*dict.fromkeys(np.ravel(error_rates).tolist())] or [None]
    simulators = [assemble(study, user, rate, reward) for rate in rates]
    planned: list[tuple[float, str, Run]] = []
    for simulator in simulators:
        users, rate = user_variants(simulator), simulator.setup.error_rate
        worlds = [*users.values()]
        for name in (name for name in names if name not in BASELINES):
            algorithm, *parts = name.split(":", 2)
            settings = [choose_settings(algorithm, dialogues, own) for own in each_seed]
            summary, tracker = [*(part or None for part in parts), None, None][:2]
            space = suitable_space(algorithm, study.domain, summary, tracker)
            lesson = prepare(study, simulator, space, settings[0], source)
            planned += [
                (rate, name, Run(lesson._replace(settings=own), worlds, [own.seed], tested))
                for own in settings
            ]
        planned += [(rate, name, Run(name, worlds, each_seed, tested)) for name in BASELINES]
    runs, store = [run for _, _, run in planned], study.folder / "models" / "runs"
    done, resumed = comparison.complete(runs, store, study.domain, workers, scheduler, progress)
    grouped: dict[float, dict[str, list[Result]]] = {}
    for (rate, name, _), result in zip(planned, done, strict=True):
        grouped.setdefault(rate, {}).setdefault(name, []).append(result)
    tables = {
        "results": pd.DataFrame(_results(grouped, [*users])),
        "pairs": pd.DataFrame(_pairs(grouped, [*users])),
        "curves": pd.DataFrame(_curves(grouped, each_seed), columns=_CURVE_COLUMNS),
    }
    files = _write(target, tables)
    results, pairs, curves = tables.values()
    return Comparison(results, pairs, curves, seeds, len(runs), resumed, simulators[0].setup, files)


Grouped = dict[float, dict[str, list[Result]]]
_CURVE_COLUMNS = ["error_rate", "policy", "seed", "dialogues", "reward", "success"]


def _measured(results: list[Result], key: str, user: int) -> Array:
    return np.concatenate([result[key][:, user] for result in results]).astype(float)


def _columns(name: str, values: Array) -> dict[str, float]:
    estimate: Estimate = mean_of(values.mean(axis=1) if len(values) > 1 else values[0])
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _results(grouped: Grouped, users: list[str]) -> Iterator[dict[str, Any]]:
    for rate, policies in grouped.items():
        for number, user in enumerate(users):
            baseline = _measured(policies["tuned"], "reward", number)
            for name, results in policies.items():
                row = {"error_rate": rate, "user": user, "trained_on": number == 0, "policy": name}
                reward, success, turns = (_measured(results, key, number) for key in Score._fields)
                yield {
                    **row,
                    **_columns("reward", reward),
                    "success": success.mean(),
                    "turns": turns.mean(),
                    **_columns("lead_over_tuned", reward - baseline),
                }


def _pairs(grouped: Grouped, users: list[str]) -> Iterator[dict[str, Any]]:
    for rate, policies in grouped.items():
        for number, user in enumerate(users):
            rewards = {name: _measured(own, "reward", number) for name, own in policies.items()}
            for one, other in combinations(rewards, 2):
                row = {"error_rate": rate, "user": user, "policy": one, "other": other}
                yield row | _columns("lead", rewards[one] - rewards[other])


def _curves(grouped: Grouped, seeds: list[int]) -> Iterator[tuple[object, ...]]:
    for rate, policies in grouped.items():
        for name, results in policies.items():
            for seed, result in zip(seeds, results, strict=False):
                for dialogues, reward, success in result["curve"].tolist():
                    yield rate, name, seed, int(dialogues), reward, success


def _write(folder: Path, tables: dict[str, pd.DataFrame]) -> list[Path]:
    from wozlab.reporting.figures import as_svg, learning_curves

    contents = {
        f"{name}.csv": t.assign(simulated=True).to_csv(index=False) for name, t in tables.items()
    }
    contents["curves.svg"] = as_svg(learning_curves(tables["curves"], tables["results"]))
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in contents.items():
        with replacing(folder / name) as file:
            file.write(text.encode())
    return [folder / name for name in contents]
