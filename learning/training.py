"""The schedule of a training run: exploration and step size decay, and it stops on a plateau."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from learning.linear import LinearQ
from learning.policy import Transition
from learning.rollout import rollout
from learning.sarsa import Sarsa
from simulator.environment import Environment, World
from woz_core.compiled import Array
from woz_core.state.space import DEFAULT

LANES = 1024
DIALOGUES_A_LANE = 200  # at least, since lanes share each update
ALPHA = 0.09  # under 2 / the number of active features, past which one lane diverges
DECAY_OVER = 250_000  # dialogues, in which α and ε fall to a tenth
WINDOW = 50_000  # dialogues whose mean reward is compared with that of the window before
LONGEST = 1_000_000


@dataclass(frozen=True)
class Settings:
    """With `dialogues`, the decay spans exactly that many. `epsilon` is the rate at the start."""

    dialogues: int | None = None
    seed: int = 0
    gamma: float = 1.0
    lambda_: float = 0.7
    epsilon: float = 0.5


class Trained(NamedTuple):
    q: LinearQ
    outcomes: Array  # of every training dialogue, exploration included
    converged: bool


def has_converged(rewards: Array) -> bool:
    """Whether the last window beats the one before by less than a standard error."""
    before, last = rewards[-2 * WINDOW : -WINDOW], rewards[-WINDOW:]
    return bool(last.mean() - before.mean() <= np.sqrt((last.var() + before.var()) / WINDOW))


def train(
    world: World, settings: Settings, progress: Callable[[int, int], None] | None = None
) -> Trained:
    span = settings.dialogues or DECAY_OVER
    lanes = int(np.clip(span // DIALOGUES_A_LANE, 1, LANES))
    users, exploration = np.random.SeedSequence([settings.seed, 1]).spawn(2)
    # A constant added to every dialogue's reward changes no policy, and only slows learning.
    unshifted = world._replace(reward=world.reward._replace(offset=0.0))
    environment = Environment(unshifted, lanes, settings.dialogues or LONGEST, users)
    q = LinearQ(DEFAULT.shape([*map(str, range(world.entities.constraints))]).layout)
    learner = Sarsa(q, lanes, settings.gamma, settings.lambda_, np.random.default_rng(exploration))
    learner.alpha, learner.epsilon = ALPHA, settings.epsilon
    check_at, converged = span + WINDOW, False

    def after(step: Transition) -> None:
        nonlocal check_at, converged
        learner.learn(step)
        finished = environment.finished
        decay = 0.1 ** min(1, finished / span)
        learner.alpha, learner.epsilon = ALPHA * decay, settings.epsilon * decay
        if finished >= check_at:
            check_at += WINDOW
            outcomes = environment.outcomes
            if converged := has_converged(outcomes["reward"][outcomes["turns"] > 0]):
                environment.wind_down()
        if progress:
            progress(finished, settings.dialogues or max(finished, check_at - converged * WINDOW))

    with threadpool_limits(1):  # the matrices are small: more threads would only spin
        outcomes = rollout(environment, learner, after)
    outcomes["reward"] += world.reward.offset
    return Trained(q, outcomes, converged)
