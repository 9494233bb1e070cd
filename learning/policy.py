"""What every policy and every learner provides."""

from typing import NamedTuple, Protocol

import numpy as np

from woz_core.compiled import Array
from woz_core.state.space import DEFAULT, Space
from woz_core.state.summaries.shape import Observation


class Policy(Protocol):
    def act(self, seen: Observation) -> Array:
        """One summary action for each lane, among those that the mask allows."""


class Strategy(NamedTuple):
    """A policy with the tracker and summary that it works on."""

    policy: Policy
    space: Space = DEFAULT


class Transition(NamedTuple):
    """One step in every lane. Where a lane is `done`, the next state is a new dialogue's."""

    features: Array  # [lanes, features]
    action: Array  # [lanes]
    reward: Array
    done: Array
    next_features: Array
    next_action: Array


class Learner(Policy, Protocol):
    def learn(self, step: Transition) -> None:
        """Called straight after the `act` that chose `step.next_action`."""


def best_allowed(scores: Array, mask: Array) -> Array:
    best: Array = np.where(mask, scores, -np.inf).argmax(axis=1)
    return best


def any_allowed(mask: Array, rng: np.random.Generator) -> Array:
    return best_allowed(rng.random(mask.shape, np.float32), mask)


class RandomPolicy:
    """Uniform over the allowed actions: what the masks achieve by themselves."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def act(self, seen: Observation) -> Array:
        return any_allowed(seen.mask, self._rng)
