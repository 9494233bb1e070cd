"""One training run as plain data, so that any process on any machine can carry it out."""

from typing import NamedTuple

import numpy as np

from learning import evaluation
from learning.playback import Recording, record
from learning.policy import Strategy
from learning.settings import Settings
from learning.tracking.calibration import fit_space
from learning.training import Progress, Trained, make_learner, train
from simulator.assembly import Simulator
from simulator.environment import Outcome, World
from simulator.fitting import vocabularies
from woz_core.errors import WozlabError
from woz_core.state.situations import Support
from woz_core.state.space import Space
from woz_core.study.folder import Study

SOURCES = ("simulator", "both", "corpus")
TRIAL_DIALOGUES = 20_000  # on which several runs are held against each other


class Lesson(NamedTuple):
    world: World
    space: Space
    settings: Settings
    support: Support
    recording: Recording | None = None  # a corpus to start from
    simulate: bool = True


def equip(study: Study, simulator: Simulator, space: Space, seed: int) -> Space:
    """Fit to the simulator whatever the space takes from it."""
    space = fit_space(simulator.world, space, seed)
    if space.tracker != "learned":
        return space
    from learning.tracking.fitting import policy_weights

    return space._replace(weights=policy_weights(study, simulator, seed))


def prepare(
    study: Study, simulator: Simulator, space: Space, settings: Settings, source: str
) -> Lesson:
    space = equip(study, simulator, space, settings.seed)
    support = simulator.support
    if source == "simulator":
        return Lesson(simulator.world, space, settings, support)
    from woz_core.corpus.collection import load_corpus  # brings in SQLAlchemy, which takes 0.2 s

    if source == "corpus" and settings.dialogues:
        raise WozlabError("--dialogues counts simulated ones. Leave it out, or take --source both.")
    corpus = load_corpus(study, "train")
    recording = record(corpus, vocabularies(study, corpus), space, simulator.world.reward)
    if not recording:
        raise WozlabError(
            f"{study.folder}: no dialogues to learn from. They need a task with constraints, "
            "labelled turns and the system's acts. --source simulator needs none."
        )
    return Lesson(simulator.world, space, settings, support, recording, source == "both")


def take(lesson: Lesson, progress: Progress | None = None, snapshots: bool = False) -> Trained:
    world, space, settings, support, recording, simulate = lesson
    if simulate:
        return train(world, space, settings, recording, progress, snapshots, support)
    shape = space.shape([*map(str, range(world.entities.constraints))])
    policy = make_learner(shape, settings, recording).policy()
    return Trained(policy, np.asarray(Outcome.many(0)), False, {})


def take_and_try(lesson: Lesson) -> tuple[float, Trained]:
    """With its mean reward on users whom neither training nor an evaluation meets."""
    trained, users = take(lesson), np.random.SeedSequence([0, 4])
    strategy = Strategy(trained.policy, lesson.space)
    return evaluation.meet(lesson.world, strategy, TRIAL_DIALOGUES, users)["reward"].mean(), trained
