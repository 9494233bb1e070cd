"""Tabular SARSA(λ), Q-learning and Monte Carlo control (Sutton and Barto, chapters 5, 6 and 12).

They differ in the target that Q(s, a) moves towards:

    SARSA         r + γ Q(s', a')
    Q-learning    r + γ max Q(s', .)
    Monte Carlo   r + γ r' + γ² r'' + ...
"""

import numpy as np

from learning.learners.episodes import Episodes
from learning.learners.learner import Learner, Problem
from learning.policy import best_allowed
from learning.rollout import Transition
from learning.values.table import Estimates, TableQ
from woz_core.compiled import Array

TRACED = 16  # turns, after which a trace is dropped


class Tabular(Learner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        assert problem.table
        self.table = problem.table
        self.estimates = Estimates(self.table.size, problem.layout.actions)

    def values(self, features: Array) -> Array:
        return TableQ(self.table, self.estimates.q).values(features)

    def policy(self) -> TableQ:
        return TableQ(self.table, self.estimates.cautious())

    def cells(self, step: Transition) -> Array:
        cells: Array = self.table.states(step.features) * self.problem.layout.actions + step.action
        return cells


class TabularSarsa(Tabular):
    """With replacing traces, kept as each lane's latest cells."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        depth = TRACED if problem.lambda_ else 1
        self._visited = np.zeros((problem.lanes, depth), int)
        self.traces = np.zeros((problem.lanes, depth))

    def learn(self, step: Transition) -> None:
        cells, visited, traces = self.cells(step), self._visited, self.traces
        delta = self.target(step) - self.estimates.q.ravel()[cells]
        traces *= self.problem.gamma * self.problem.lambda_ * (visited != cells[:, None])
        visited[:, 1:], traces[:, 1:] = visited[:, :-1], traces[:, :-1]
        visited[:, 0], traces[:, 0] = cells, step.busy
        lane, age = np.nonzero(traces)
        self.estimates.move(visited[lane, age], delta[lane], traces[lane, age])
        traces[step.done] = 0


class QLearning(TabularSarsa):
    """With λ above 0 it is Watkins's Q(λ), whose traces end at an exploratory action."""

    def learn(self, step: Transition) -> None:
        greedy = best_allowed(self.next_values, step.next_mask)
        super().learn(step._replace(next_action=greedy))
        self.traces[greedy != step.next_action] = 0


class MonteCarlo(Tabular):
    """Every visit counts."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._episodes = Episodes(problem.lanes, problem.gamma)

    def learn(self, step: Transition) -> None:
        returns, cells = self._episodes.add(step, step.reward, self.cells(step))
        errors = returns - self.estimates.q.ravel()[cells]
        self.estimates.move(cells, errors, np.ones(len(cells)))
