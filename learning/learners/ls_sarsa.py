"""LS-SARSA: the weights that solve the SARSA equations of many turns at once.

    Σ φ (φ - γ φ')ᵀ w = Σ φ r,    where φ = ∇Q(s, a) and φ' = ∇Q(s', a')

The sums fade each time that they are solved, since they came from an earlier policy.
"""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from learning.learners.learner import Learner, Problem
from learning.rollout import Transition
from learning.values.linear import LinearQ
from woz_core.compiled import Array

RIDGE = 3.0
KEPT = 0.95  # of the sums, after each solution
FIRST_ROUND, GROWTH, LONGEST_ROUND = 200, 1.2, 30_000  # turns between solutions


class LeastSquaresSarsa(Learner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.q = LinearQ(problem.layout)
        size = self.q.weights.size
        self._left, self._right = np.zeros((size, size)), np.zeros(size)
        self._waiting: list[tuple[Array, ...]] = []
        self._round = float(FIRST_ROUND)

    def values(self, features: Array) -> Array:
        return self.q.values(features)

    def policy(self) -> LinearQ:
        return self._solve(*self._sums())

    def learn(self, step: Transition) -> None:
        after = step.next_features * ~step.done[:, None]
        now = step.features.copy(), step.action, step.reward.copy()
        self._waiting.append((*now, after, step.next_action))
        if len(self._waiting) * self.problem.lanes >= self._round:
            left, right = self._sums()
            self.q, self._left, self._right = self._solve(left, right), KEPT * left, KEPT * right
            self._waiting, self._round = [], min(self._round * GROWTH, LONGEST_ROUND)

    def _sums(self) -> tuple[Array, Array]:
        if not self._waiting:
            return self._left, self._right
        features, action, reward, after, next_action = map(
            np.concatenate, zip(*self._waiting, strict=True)
        )
        phi = self._rows(features, action)
        difference = phi - self.problem.gamma * self._rows(after, next_action)
        return self._left + (phi.T @ difference).toarray(), self._right + phi.T @ reward

    def _rows(self, features: Array, action: Array) -> Any:
        gradient = self.q.gradient(features, action)
        row, column = np.nonzero(gradient > 0)
        place = row, self.q.kind[action][row] * gradient.shape[1] + column
        return sparse.csr_array((gradient[row, column], place), (len(action), self.q.weights.size))

    def _solve(self, left: Array, right: Array) -> LinearQ:
        q, met = LinearQ(self.problem.layout), np.flatnonzero(left.any(axis=1))
        system = left[np.ix_(met, met)] + RIDGE * np.eye(len(met))
        q.weights.flat[met] = linalg.lu_solve(linalg.lu_factor(system), right[met])
        return q
