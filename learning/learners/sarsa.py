"""Linear SARSA(λ) with replacing traces (Sutton and Barto, section 12.7).

    δ = r + γ Q(s', a') - Q(s, a)
    z = max(γ λ z, ∇Q(s, a))
    w = w + α δ z

Each lane has its own trace. A weight that several lanes would move at once has its step divided
among them, so that no number of lanes can overshoot. With one lane, this is exactly the rule above.
The policy that it hands over has the mean of its recent weights, which is less noisy than the last.
"""

import numpy as np

from learning.learners.learner import Learner, Problem
from learning.rollout import Transition
from learning.values.linear import LinearQ
from learning.values.traces import Traces
from woz_core.compiled import Array

ALPHA = 0.09  # under 2 / the number of active features, past which one lane diverges
RECENCY = 10  # the mean is of about the last 1 / RECENCY of the run


class Sarsa(Learner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.q = LinearQ(problem.layout)
        self._traces = Traces(problem.lanes, self.q.weights.shape)
        self._mean, self._steps = self.q.copy(), 0

    def values(self, features: Array) -> Array:
        return self.q.values(features)

    def policy(self) -> LinearQ:
        return self._mean.copy()

    def learn(self, step: Transition) -> None:
        weights, traces = self.q.weights, self._traces
        kind, gradient = self.q.kind[step.action], self.q.gradient(step.features, step.action)
        delta = self.target(step) - np.vecdot(weights.take(kind, 0), gradient)

        traces.decay(self.problem.gamma * self.problem.lambda_)
        traces.replace(kind, gradient)
        weights += ALPHA * self.pace * traces.weighted_sum(delta) / traces.load.clip(1, len(delta))
        traces.clear(step.done)

        self._mean.weights += (weights - self._mean.weights) * (RECENCY / (RECENCY + self._steps))
        self._steps += 1
