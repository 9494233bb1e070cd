"""Grid-based Monte Carlo control, and its k-nearest form (Lefèvre et al. 2009).

A belief that is far from every grid point becomes one. When a dialogue ends, each of its turns
moves the nearest point towards the discounted return R that followed:

    Q <- (Q N + R) / (N + 1),    N <- N + 1

With k neighbours, each counts the visit by its weight, and Q is their weighted mean.
"""

import numpy as np

from learning.learners.episodes import Episodes
from learning.learners.learner import Learner, Problem
from learning.rollout import Transition
from learning.values.points import REACH, PointsQ, neighbours, squared_distances
from learning.values.table import Estimates
from woz_core.compiled import Array

MOST_POINTS = 4000


class Grid(Learner):
    K = 1

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._estimates = Estimates(MOST_POINTS, problem.layout.actions)
        self._points = np.zeros((1, problem.layout.features), np.float32)
        self._episodes = Episodes(problem.lanes, problem.gamma)

    def values(self, features: Array) -> Array:
        return PointsQ(self._points, self._estimates.q, self.K).values(features)

    def policy(self) -> PointsQ:
        return PointsQ(self._points, self._estimates.cautious()[: len(self._points)], self.K)

    def learn(self, step: Transition) -> None:
        returns, features, action = self._episodes.add(
            step, step.reward, step.features, step.action
        )
        self._cover(features)
        nearest, weights = neighbours(features, self._points, self.K)
        cells = nearest * self.problem.layout.actions + action[:, None]
        errors = returns[:, None] - self._estimates.q.ravel()[cells]
        self._estimates.move(cells.ravel(), errors.ravel(), weights.ravel(), power=1)

    def _cover(self, features: Array) -> None:
        newest = self._points
        while len(self._points) < MOST_POINTS:
            features = features[squared_distances(features, newest).min(axis=1) > REACH**2]
            if not len(newest := features[:1]):
                return
            self._points = np.vstack([self._points, newest])


class NearestNeighbours(Grid):
    K = 3
