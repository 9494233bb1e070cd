"""Running policies on the same simulated users, with 95% intervals."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit
from threadpoolctl import threadpool_limits

from learning.policy import Policy, Strategy
from learning.rollout import rollout
from simulator.environment import Environment, World
from woz_core.compiled import Array
from woz_core.state.space import Space

LANES = 1024
_Z = 1.959964
# No amount of data removes what the models cannot express. With users that they did not make, that
# put forecasts off by about this share of the standard deviation of one dialogue's reward.
MISFIT = 0.07


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


class Score(NamedTuple):
    reward: Estimate
    success: Estimate
    turns: Estimate


def evaluation_environment(
    world: World, space: Space, lanes: int, dialogues: int, seed: int, first: int = 0
) -> Environment:
    """No training run meets these users, or their members of the population."""
    users = np.random.SeedSequence([seed, 2])
    return Environment(world, min(lanes, dialogues), dialogues, users, space, first, held_out=True)


def run(world: World, strategy: Strategy, dialogues: int, seed: int) -> Array:
    environment = evaluation_environment(world, strategy.space, LANES, dialogues, seed)
    return outcomes_of(environment, strategy.policy)


def meet(world: World, strategy: Strategy, dialogues: int, users: np.random.SeedSequence) -> Array:
    """Like `run`, with users from the members that training meets."""
    environment = Environment(world, min(LANES, dialogues), dialogues, users, strategy.space)
    return outcomes_of(environment, strategy.policy)


def outcomes_of(environment: Environment, policy: Policy) -> Array:
    with threadpool_limits(1):
        rollout(environment, policy)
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


def forecast_of(values: Array, members: Array, misfit: float = 0.0) -> Estimate:
    """The mean, with the interval in which the real users' mean should lie.

    Any one member of the population might be the truth, so the interval is that of a further
    member's mean. The members' variance is estimated as in a one-way random-effects model, which
    takes out the chance in their dialogues. With one dialogue each, it cannot be told from that.
    `misfit` allows for an error that all members share, in standard deviations of the values.
    """
    values, (_, group, sizes) = values.astype(float), np.unique(members, False, True, True)
    mean, means = float(values.mean()), np.bincount(group, values) / sizes
    within = ((values - means[group]) ** 2).sum() / max(1, len(values) - len(sizes))
    between = max(0.0, means.var(ddof=1) - within * (1 / sizes).mean())
    variance = between + between / len(sizes) + values.var(ddof=1) * (1 / len(values) + misfit**2)
    margin = float(stdtrit(len(sizes) - 1, 0.975) * np.sqrt(variance))
    return Estimate(mean, mean - margin, mean + margin)


def lead_of(outcomes: Array, others: Array) -> Estimate:
    """In reward, user by user."""
    return forecast_of(outcomes["reward"] - others["reward"], outcomes["member"])


def score(outcomes: Array) -> Score:
    members = outcomes["member"]
    reward, success, turns = (forecast_of(outcomes[key], members, MISFIT) for key in Score._fields)
    least = share_of(outcomes["success"])
    low, high = max(0.0, min(success.low, least.low)), min(1.0, max(success.high, least.high))
    return Score(reward, Estimate(success.mean, low, high), turns)
