"""The schedule of a training run: exploration and step size decay, and it stops on a plateau."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from learning.learners import ALGORITHMS
from learning.learners.learner import Learner, Problem
from learning.pessimism import Charged, charges_for
from learning.playback import Recording, play_back
from learning.policy import Storable
from learning.rollout import Dialogues, Transition, rollout
from learning.settings import Settings
from simulator.environment import Environment, World
from woz_core.compiled import Array
from woz_core.state.situations import Support
from woz_core.state.space import Space
from woz_core.state.summaries.shape import Shape

LANES = 1024
DIALOGUES_A_LANE = 200  # at least, since lanes share each update
WINDOWS = 5  # in the span. Each one's mean reward is compared with that of the one before
LONGEST = 4  # spans
FIRST_SNAPSHOT = 250  # dialogues; each later one comes after twice as many

Progress = Callable[[int, int], None]


class Course(Dialogues, Protocol):
    @property
    def finished(self) -> int: ...

    @property
    def outcomes(self) -> Array: ...

    def wind_down(self) -> None: ...


class Trained(NamedTuple):
    policy: Storable
    outcomes: Array  # of every training dialogue, exploration included
    converged: bool
    snapshots: dict[int, Storable]  # the policy after so many dialogues, if they were asked for


def has_converged(rewards: Array, window: int) -> bool:
    """Whether the last window beats the one before by less than a standard error."""
    before, last = rewards[-2 * window : -window], rewards[-window:]
    return bool(last.mean() - before.mean() <= np.sqrt((last.var() + before.var()) / window))


def make_learner(shape: Shape, settings: Settings, recording: Recording | None = None) -> Learner:
    algorithm = ALGORITHMS[settings.algorithm]
    lanes = int(np.clip(settings.span // DIALOGUES_A_LANE, 1, LANES))
    rng = np.random.default_rng(np.random.SeedSequence([settings.seed, 1]).spawn(2)[1])
    options = settings.gamma, settings.lambda_, settings.horizon
    learner = algorithm.learner(Problem(shape.layout, shape.table, lanes, rng, *options))
    if recording:
        with threadpool_limits(1):
            play_back(recording, learner, algorithm.passes)
    return learner


def teach(
    learner: Learner,
    course: Course,
    settings: Settings,
    progress: Progress | None = None,
    snapshots: bool = False,
) -> Trained:
    span, window, taken = settings.span, settings.span // WINDOWS, dict[int, Storable]()
    check_at = np.inf if settings.dialogues else span + window
    learner.epsilon, converged = settings.epsilon, False

    def after(step: Transition) -> None:
        nonlocal check_at, converged
        learner.learn(step)
        finished = course.finished
        learner.pace = 0.1 ** min(1, finished / span)
        learner.epsilon = settings.epsilon * learner.pace
        if snapshots and finished >= (due := FIRST_SNAPSHOT << len(taken)):
            taken[due] = learner.policy()
        if finished >= check_at:
            check_at += window
            outcomes = course.outcomes
            if converged := has_converged(outcomes["reward"][outcomes["turns"] > 0], window):
                course.wind_down()
        if progress:
            expected = settings.dialogues or max(finished, check_at - converged * window)
            progress(finished, int(expected))

    with threadpool_limits(1):  # the matrices are small: more threads would only spin
        rollout(course, learner, after)
        return Trained(learner.policy(), course.outcomes, converged, taken)


def train(
    world: World,
    space: Space,
    settings: Settings,
    recording: Recording | None = None,
    progress: Progress | None = None,
    snapshots: bool = False,
    support: Support | None = None,
) -> Trained:
    """With a `recording`, the learner starts from the corpus. `support` is what that shows."""
    shape = space.shape([*map(str, range(world.entities.constraints))])
    learner = make_learner(shape, settings, recording)
    dialogues = LONGEST * settings.span if settings.dialogues is None else settings.dialogues
    # A constant added to every dialogue's reward changes no policy, and only slows learning.
    unshifted = world._replace(reward=world.reward._replace(offset=0.0))
    users = np.random.SeedSequence([settings.seed, 1]).spawn(2)[0]
    environment = Environment(unshifted, learner.problem.lanes, dialogues, users, space)
    charged = Charged(
        environment, world.entities, charges_for(world, support or {}, settings.caution)
    )
    trained = teach(learner, charged, settings, progress, snapshots)
    trained.outcomes["reward"] += world.reward.offset
    return trained
