"""Linear SARSA(λ) with replacing traces (Sutton and Barto, section 12.7).

    δ = r + γ Q(s', a') - Q(s, a)
    z = max(γ λ z, ∇Q(s, a))
    w = w + α δ z

Each lane has its own trace. Where the lanes' traces for a weight add up to more than 1, that weight
moves by their weighted mean of δ, so no number of lanes can overshoot. One lane is the rule above.
"""

import numpy as np

from learning.linear import LinearQ
from learning.policy import Transition, any_allowed, best_allowed
from woz_core.compiled import Array
from woz_core.state.summary import Observation


class Sarsa:
    def __init__(
        self, q: LinearQ, lanes: int, gamma: float, lambda_: float, rng: np.random.Generator
    ) -> None:
        self.q = q
        self.gamma, self.lambda_ = gamma, lambda_
        self.alpha = self.epsilon = 0.0  # set by the training schedule
        self._rng = rng
        self._lanes = np.arange(lanes)
        kinds, width = q.weights.shape
        self._traces = np.zeros((lanes, kinds * width), np.float32)
        self._chosen_value = np.zeros(lanes, np.float32)

    def act(self, seen: Observation) -> Array:
        """ε-greedy."""
        values = self.q.values(seen.features)
        action = best_allowed(values, seen.mask)
        explorers = np.flatnonzero(self._rng.random(len(action)) < self.epsilon)
        action[explorers] = any_allowed(seen.mask[explorers], self._rng)
        self._chosen_value = values[self._lanes, action]
        return action

    def learn(self, step: Transition) -> None:
        weights, traces = self.q.weights, self._traces
        kind, gradient = self.q.kind[step.action], self.q.gradient(step.features, step.action)
        value, next_value = np.vecdot(weights.take(kind, 0), gradient), self._chosen_value
        delta = step.reward + self.gamma * next_value * ~step.done - value

        traces *= self.gamma * self.lambda_
        rows, taken = traces.reshape(-1, weights.shape[1]), self._lanes * len(weights) + kind
        rows[taken] = np.maximum(rows.take(taken, 0), gradient, out=gradient)

        load = np.maximum(np.ones_like(delta) @ traces, 1)
        weights += (self.alpha * (delta @ traces) / load).reshape(weights.shape)
        traces[step.done] = 0
