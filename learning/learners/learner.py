"""What every learner provides, and the ε-greedy choice that most of them share."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from learning.policy import Storable, any_allowed, best_allowed
from learning.rollout import Transition
from woz_core.compiled import Array
from woz_core.state.summaries.shape import Layout, Observation, Table


class Problem(NamedTuple):
    layout: Layout
    table: Table | None
    lanes: int
    rng: np.random.Generator
    gamma: float = 1.0
    lambda_: float = 0.0
    horizon: int = 3


class Learner(ABC):
    """The schedule lowers `epsilon`, and `pace`, a factor on the step size that starts at 1."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.lanes = problem, np.arange(problem.lanes)
        self.epsilon, self.pace = 0.0, 1.0
        self.next_values = np.zeros((problem.lanes, problem.layout.actions))

    def act(self, seen: Observation) -> Array:
        self.next_values, rng = self.values(seen.features), self.problem.rng
        action = best_allowed(self.next_values, seen.mask)
        explorers = np.flatnonzero(rng.random(len(action)) < self.epsilon)
        action[explorers] = any_allowed(seen.mask[explorers], rng)
        return action

    @abstractmethod
    def values(self, features: Array) -> Array:
        """[lanes, actions]"""

    @abstractmethod
    def learn(self, step: Transition) -> None:
        """Called straight after the `act` that chose `step.next_action`, and set `next_values`."""

    @abstractmethod
    def policy(self) -> Storable:
        """What has been learned so far, with no exploration. Further learning leaves it alone."""

    def imitate(self, features: Array, mask: Array, action: Array) -> None:  # noqa: B027
        """For a learner whose policy does not follow from the values of a corpus's actions."""

    def target(self, step: Transition) -> Array:
        """SARSA's: r + γ Q(s', a')."""
        after = self.next_values[self.lanes, step.next_action]
        target: Array = step.reward + self.problem.gamma * after * ~step.done
        return target
