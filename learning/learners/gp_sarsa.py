"""Sparse GP-SARSA (Engel, Mannor and Meir 2005; Gašić and Young 2014).

Q has a Gaussian process prior with a linear kernel, in two parts: one on the belief alone, and one
on the belief and the kind of action. A turn joins the dictionary only if those already in it leave
more than NU of its prior variance unexplained, so the cost of a turn stops growing.

Under Engel's noise model, conditioning on a dialogue's rewards is regression on its returns, which
is what λ = 1 gives here. A lower λ regresses on λ-returns, which vary less. The learner explores by
acting on draws from the posterior, and ε-greedily.
"""

import numpy as np
from scipy import linalg

from learning.learners.episodes import Episodes
from learning.learners.learner import Learner, Problem
from learning.rollout import Transition
from learning.values.linear import LinearQ
from woz_core.compiled import Array

STATE, ACTION = 2.4, 0.6  # the prior's standard deviations, in units of the noise in a return
NU = 1e-3
DRAWS = 16
FIRST_ROUND, GROWTH = 40, 0.04  # turns between updates, and their share of all turns so far
KEPT = 0.97  # of the data's weight after each update, since it came from an earlier policy


class GpSarsa(Learner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._q = LinearQ(problem.layout)
        self._draws, self._state_weights = [self._q], np.zeros(problem.layout.features)
        # The dictionary, made orthonormal, and the data in its coordinates.
        self._basis = np.zeros((0, self._q.weights.size + problem.layout.features), np.float32)
        self._gram, self._moment = np.zeros((0, 0)), np.zeros(0)
        self._episodes = Episodes(problem.lanes, problem.gamma * problem.lambda_)
        self._waiting: list[list[Array]] = []
        self._turns, self._due, self._noise = 0, FIRST_ROUND, 0.0
        self._unit = 0.0  # scales the features of a usual belief to length 1

    def values(self, features: Array) -> Array:
        return self._draws[self.problem.rng.integers(len(self._draws))].values(features)

    def policy(self) -> LinearQ:
        """The posterior mean. The part that all actions share decides nothing."""
        return self._q.copy()

    def learn(self, step: Transition) -> None:
        value = self._mean(step.features, step.action)
        after = self._mean(step.next_features, step.next_action) * ~step.done
        delta = step.reward + self.problem.gamma * after - value
        self._waiting.append(self._episodes.add(step, delta, value, step.features, step.action))
        self._turns += len(self._waiting[-1][0])
        if self._turns >= self._due:
            errors, values, *turns = map(np.concatenate, zip(*self._waiting, strict=True))
            self._unit = self._unit or float((turns[0] ** 2).sum(axis=1).mean() ** -0.5)
            self._noise = max(self._noise, float(errors.std()))
            self._condition(self._embed(*turns), values + errors)
            self._waiting, self._due = [], FIRST_ROUND + int(self._turns * (1 + GROWTH))

    def _mean(self, features: Array, action: Array) -> Array:
        mean: Array = self._q.values(features)[self.lanes, action] + features @ self._state_weights
        return mean

    def _embed(self, features: Array, action: Array) -> Array:
        """The rows whose dot products are the kernel."""
        own = np.zeros((len(action), *self._q.weights.shape), np.float32)
        own[np.arange(len(action)), self._q.kind[action]] = self._q.gradient(features, action)
        return self._unit * np.hstack([ACTION * own.reshape(len(action), -1), STATE * features])

    def _admit(self, points: Array) -> Array:
        """Grow the dictionary, and return the points in its coordinates."""
        known = points @ self._basis.T
        strange = np.flatnonzero((points**2).sum(axis=1) - (known**2).sum(axis=1) > NU)
        rest, added = points[strange] - known[strange] @ self._basis, []
        while len(rest := rest[(rest**2).sum(axis=1) > NU]):
            added.append(rest[0] / np.linalg.norm(rest[0]))
            rest -= np.outer(rest @ added[-1], added[-1])
        if not added:
            return np.asarray(known)
        self._basis = np.vstack([self._basis, *added])
        self._gram = np.pad(self._gram, (0, len(added)))
        self._moment = np.pad(self._moment, (0, len(added)))
        return np.hstack([known, points @ np.transpose(added)])

    def _condition(self, points: Array, returns: Array) -> None:
        rows = self._admit(points)
        self._gram = KEPT * self._gram + rows.T @ rows
        self._moment = KEPT * self._moment + returns @ rows
        root = linalg.cholesky(self._gram + np.eye(len(self._gram)))
        mean = linalg.cho_solve((root, False), self._moment)
        chance = self.problem.rng.normal(size=(len(mean), DRAWS))
        departures = self._noise * linalg.solve_triangular(root, chance).T
        weights = self._unit * np.vstack([mean, mean + departures]) @ self._basis
        shape, size = self._q.weights.shape, self._q.weights.size
        self._state_weights = STATE * weights[0, size:]
        self._q, *self._draws = (
            LinearQ(self.problem.layout, ACTION * row[:size].reshape(shape)) for row in weights
        )
