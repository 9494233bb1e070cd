"""Linear SARSA(λ) with replacing traces (Sutton and Barto, section 12.7).

    δ = r + γ Q(s', a') - Q(s, a)
    z = max(γ λ z, ∇Q(s, a))
    w = w + α δ z

Each lane has its own trace. A weight that several lanes would move at once has its step divided
among them, so that no number of lanes can overshoot. With one lane, this is exactly the rule above.
"""

import numpy as np

from learning.linear import LinearQ
from learning.policy import Learner, Transition, any_allowed, best_allowed
from woz_core.compiled import Array
from woz_core.state.summaries.shape import Observation


class Sarsa(Learner):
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
        self._scale = 1.0
        self._load = np.zeros_like(q.weights)  # a bound on each weight's traces, summed over lanes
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

        self._decay_traces()
        rows, taken = traces.reshape(-1, weights.shape[1]), self._lanes * len(weights) + kind
        self._load += (kind == np.arange(len(weights))[:, None]).astype(np.float32) @ gradient
        gradient /= self._scale
        rows[taken] = np.maximum(rows.take(taken, 0), gradient, out=gradient)

        change = (self._scale * delta @ traces).reshape(weights.shape)
        weights += self.alpha * change / self._load.clip(1, len(delta))
        traces[step.done] = 0

    def _decay_traces(self) -> None:
        """z is `_scale * _traces`, so that decay need not touch every trace on every step."""
        self._scale *= self.gamma * self.lambda_
        self._load *= self.gamma * self.lambda_
        if self._scale < 1e-12:
            self._traces *= self._scale
            self._scale = 1.0
