"""Running policies on the same simulated users, with 95% intervals."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit
from threadpoolctl import threadpool_limits

from learning.policy import Strategy
from learning.rollout import rollout
from simulator.environment import Environment, World
from woz_core.compiled import Array

LANES = 1024
_Z = 1.959964


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


class Score(NamedTuple):
    reward: Estimate
    success: Estimate
    turns: Estimate


def evaluation_users(seed: int) -> np.random.SeedSequence:
    """No training run meets these, whatever its seed."""
    return np.random.SeedSequence([seed, 2])


def run(world: World, strategy: Strategy, dialogues: int, seed: int) -> Array:
    return meet(world, strategy, dialogues, evaluation_users(seed))


def meet(world: World, strategy: Strategy, dialogues: int, users: np.random.SeedSequence) -> Array:
    environment = Environment(world, min(LANES, dialogues), dialogues, users, strategy.space)
    with threadpool_limits(1):
        rollout(environment, strategy.policy)
    return environment.outcomes


def mean_of(values: Array) -> Estimate:
    """With Student's interval. It takes at least two values."""
    mean, count = float(values.mean()), len(values)
    margin = float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / np.sqrt(count))
    return Estimate(mean, mean - margin, mean + margin)


def share_of(successes: Array) -> Estimate:
    """With Wilson's interval, which stays honest near 0 and 1."""
    share, count = float(successes.mean()), len(successes)
    centre = (share * count + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * (count * share * (1 - share) + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    return Estimate(share, max(0.0, centre - margin), min(1.0, centre + margin))


def score(outcomes: Array) -> Score:
    return Score(
        mean_of(outcomes["reward"]), share_of(outcomes["success"]), mean_of(outcomes["turns"])
    )
