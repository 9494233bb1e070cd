"""Learning a policy."""

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from learning import library
from learning.appraisal import Gap, appraise
from learning.evaluation import Estimate, Score
from learning.lessons import SOURCES, Lesson, prepare, take, take_and_try
from learning.policy import Strategy
from learning.settings import choose_settings, suitable_space
from learning.training import Trained
from learning.workers import count_workers, spread
from simulator.assembly import Setup, assemble
from woz_core.compiled import Array
from woz_core.errors import require_choice, require_whole
from woz_core.study.folder import Folder, Study
from wozlab.api import Progress

if TYPE_CHECKING:
    import pandas as pd

CURVE_POINTS = 50
MOST_RUNS = 1000


@dataclass(frozen=True)
class Learned:
    name: str
    version: int
    algorithm: str
    tracker: str
    summary: str
    dialogues: int  # simulated ones
    turns: int
    corpus_dialogues: int  # that it started from
    converged: bool | None  # None if it was not run until it did
    forecast: Estimate  # of the reward with real users
    outside: float  # the share of its decisions that the corpus hardly shows
    gaps: list[Gap]
    lead: Estimate | None  # over the `wizard` policy, in simulation
    wizard_reward: float | None  # the mean of the wizards' own dialogues
    beats_wizard: bool
    simulator: Setup
    outcomes: Array = field(repr=False)

    @property
    def curve(self) -> pd.DataFrame:
        """Mean reward, success and turns along the run, exploration included."""
        import pandas as pd

        curve = _curve(self.outcomes)
        return pd.DataFrame(curve, pd.Index(curve.pop("dialogues"), name="dialogues"))


def _curve(outcomes: Array) -> dict[str, list[float]]:
    stretches = [s for s in np.array_split(outcomes, CURVE_POINTS) if len(s)]
    means = {key: [float(s[key].mean()) for s in stretches] for key in Score._fields}
    return {"dialogues": np.cumsum([*map(len, stretches)]).tolist(), **means}


def learn(
    folder: Folder,
    *,
    algorithm: str = "sarsa",
    summary: str | None = None,
    tracker: str | None = None,
    masks: bool = True,
    source: str = "simulator",
    dialogues: int | None = None,
    name: str | None = None,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
    gamma: float | None = None,
    lambda_: float | None = None,
    epsilon: float | None = None,
    horizon: int | None = None,
    caution: float | None = None,
    runs: int = 1,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Learned:
    """Learn a policy until it converges, or for exactly `dialogues`, and save it as `name`."""
    options = {"gamma": gamma, "lambda_": lambda_, "epsilon": epsilon, "horizon": horizon}
    settings = choose_settings(algorithm, dialogues, seed, options | {"caution": caution})
    require_choice("source", source, SOURCES)
    runs = require_whole("runs", runs, 1, MOST_RUNS)
    workers = 1 if runs == 1 and jobs is None else count_workers(jobs)
    library.check_name(name := algorithm if name is None else name)
    study = Study(folder)
    space = suitable_space(algorithm, study.domain, summary, tracker, masks)
    simulator = assemble(study, user, error_rate, reward)
    lesson = prepare(study, simulator, space, settings, source)
    trained = take(lesson, progress) if runs == 1 else _best_of(runs, lesson, workers, progress)
    outcomes = trained.outcomes
    details = {
        "algorithm": algorithm,
        "seed": settings.seed,
        "settings": asdict(settings) | {"dialogues": len(outcomes), "source": source, "runs": runs},
        "simulator": msgspec.to_builtins(simulator.setup),
        "curve": _curve(outcomes),
        "support": simulator.support,
    }
    version = library.save_policy(study, name, trained.policy, lesson.space, details)
    appraisal = appraise(study, simulator, Strategy(trained.policy, lesson.space))
    return Learned(
        *(name, version, algorithm, space.tracker, space.summary),
        dialogues=len(outcomes),
        turns=int(outcomes["turns"].sum()),
        corpus_dialogues=int(lesson.recording.done.sum()) if lesson.recording else 0,
        converged=trained.converged if lesson.simulate and not dialogues else None,
        forecast=appraisal.reward,
        outside=appraisal.outside,
        gaps=appraisal.gaps,
        lead=appraisal.lead,
        wizard_reward=appraisal.wizard_reward,
        beats_wizard=appraisal.beats_wizard,
        simulator=simulator.setup,
        outcomes=outcomes,
    )


def _best_of(runs: int, lesson: Lesson, workers: int, progress: Progress | None) -> Trained:
    seeds = range(lesson.settings.seed, lesson.settings.seed + runs)
    lessons = [lesson._replace(settings=replace(lesson.settings, seed=seed)) for seed in seeds]
    best: list[tuple[float, int, Trained]] = []
    for done, (number, (earned, trained)) in enumerate(spread(take_and_try, lessons, workers), 1):
        best = [max([*best, (earned, -number, trained)], key=lambda run: run[:2])]
        if progress:
            progress(done, runs)
    return best[0][2]
