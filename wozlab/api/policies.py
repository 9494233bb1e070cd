"""Learning policies in the simulator, and comparing them there."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from learning import evaluation, library
from learning.evaluation import Estimate, Score
from learning.policy import Strategy
from learning.training import Settings, train
from learning.transcripts import as_text, transcribe
from simulator.assembly import Setup, Simulator, assemble
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError, require_choice, require_number, require_seed, require_whole
from woz_core.files import replacing
from woz_core.limits import MAX_DIALOGUES
from woz_core.study.folder import Folder, Study
from wozlab.api import Progress

if TYPE_CHECKING:
    import pandas as pd

CURVE_POINTS = 50


@dataclass(frozen=True)
class Learned:
    name: str
    version: int
    dialogues: int
    turns: int
    converged: bool | None  # None if a number of dialogues was asked for
    simulator: Setup
    outcomes: Array = field(repr=False)

    @property
    def curve(self) -> "pd.DataFrame":
        """Mean reward, success and turns along the run, exploration included."""
        import pandas as pd

        stretches = np.array_split(self.outcomes, min(CURVE_POINTS, len(self.outcomes)))
        means = {key: [s[key].mean() for s in stretches] for key in Score._fields}
        return pd.DataFrame(means, pd.Index(np.cumsum([*map(len, stretches)]), name="dialogues"))


@dataclass(frozen=True)
class Evaluation:
    dialogues: int
    policies: dict[str, Score]
    lead: dict[str, Estimate]  # the first policy's reward less each other's, user by user
    simulator: Setup

    @property
    def table(self) -> "pd.DataFrame":
        """One row a policy: each mean, with the ends of its 95% interval."""
        import pandas as pd

        columns = [key + end for key in Score._fields for end in ("", "_low", "_high")]
        rows = [np.ravel(score) for score in self.policies.values()]
        return pd.DataFrame(rows, pd.Index(list(self.policies), name="policy"), columns)


def learn(
    folder: Folder,
    *,
    algorithm: str = "sarsa",
    summary: str = "slots",
    tracker: str = "focus",
    dialogues: int | None = None,
    name: str | None = None,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
    gamma: float | None = None,
    lambda_: float | None = None,
    epsilon: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Learned:
    """Learn a policy until it converges, or for exactly `dialogues`, and save it as `name`."""
    require_choice("algorithm", algorithm, ["sarsa"])
    require_choice("summary", summary, ["slots"])
    require_choice("tracker", tracker, ["focus"])
    name = algorithm if name is None else name
    library.check_name(name)
    given = {"gamma": gamma, "lambda_": lambda_, "epsilon": epsilon}
    settings = Settings(
        None if dialogues is None else require_whole("dialogues", dialogues, 1, MAX_DIALOGUES),
        require_seed(seed),
        **{k: require_number(k.rstrip("_"), v, 0, 1) for k, v in given.items() if v is not None},
    )
    study = Study(folder)
    world, setup, _ = assemble(study, user, error_rate, reward)
    q, outcomes, converged = train(world, settings, progress)
    details = {
        "algorithm": algorithm,
        "seed": settings.seed,
        "settings": asdict(settings) | {"dialogues": len(outcomes)},
        "simulator": msgspec.to_builtins(setup),
    }
    version = library.save_policy(study, name, q, details)
    turns = int(outcomes["turns"].sum())
    return Learned(
        name, version, len(outcomes), turns, None if dialogues else converged, setup, outcomes
    )


def evaluate(
    folder: Folder,
    policies: str | Sequence[str] = (),
    *,
    dialogues: int = 20_000,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Run the policies on the same simulated users. The two baselines are always among them."""
    dialogues, seed = require_whole("dialogues", dialogues, 2, MAX_DIALOGUES), require_seed(seed)
    study = Study(folder)
    simulator = assemble(study, user, error_rate, reward)
    names = [
        *(
            policies
            if isinstance(policies, Sequence) and not isinstance(policies, str)
            else [policies]
        ),
        "handcrafted",
        "random",
    ]
    loaded = dict(zip(names, [_load(study, simulator, name, seed) for name in names], strict=True))
    outcomes: dict[str, Array] = {}
    for name, policy in loaded.items():
        outcomes[name] = evaluation.run(simulator.world, policy, dialogues, seed)
        if progress:
            progress(len(outcomes), len(loaded))
    first, *others = outcomes
    return Evaluation(
        dialogues,
        {name: evaluation.score(outcome) for name, outcome in outcomes.items()},
        {n: evaluation.mean_of(outcomes[first]["reward"] - outcomes[n]["reward"]) for n in others},
        simulator.setup,
    )


def simulate(
    folder: Folder,
    policy: str = "handcrafted",
    *,
    dialogues: int = 5,
    user: str | None = None,
    error_rate: float | None = None,
    seed: int = 0,
    out: Folder | None = None,
) -> list[tuple[Dialogue, bool]]:
    """The first dialogues that `evaluate` runs with this seed, each with its success.

    With `out`, they are also written there as text.
    """
    dialogues, seed = require_whole("dialogues", dialogues, 1, 100_000), require_seed(seed)
    study = Study(folder)
    simulator = assemble(study, user, error_rate, "standard")
    chosen = _load(study, simulator, policy, seed)
    if out is not None and (Path(out).is_dir() or study.owns(Path(out))):
        raise WozlabError(
            f"{out}: a folder, or one of the study's own files. Choose another --out."
        )
    results = list(transcribe(simulator, study, chosen, seed, dialogues))
    if out is not None:
        with replacing(Path(out)) as file:
            file.write(as_text(results).encode())
    return results


def _load(study: Study, simulator: Simulator, name: str, seed: int) -> Strategy:
    return library.load_policy(study, simulator.world.entities, name, np.random.default_rng(seed))
