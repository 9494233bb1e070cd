"""A stochastic actor with a linear critic (Sutton and Barto, section 13.5, in its forward view).

    δ = r + γ V(s') - V(s),    A = δ + γ λ δ' + (γ λ)² δ'' + ...
    w = w + α A ∇V(s),         θ = θ + β A ∇log π(a | s)

Each weight's step is scaled by the size of its recent gradients, as in RMSprop. A bonus for
surprising actions, which fades, keeps the actor from settling before the critic has looked around.
"""

import numpy as np
from scipy.special import entr, softmax

from learning.learners.episodes import Episodes
from learning.learners.learner import Learner, Problem
from learning.policy import drawn
from learning.rollout import Transition
from learning.values.linear import LinearQ, Softmax
from woz_core.compiled import Array
from woz_core.state.summaries.shape import Observation

ALPHA, BETA = 0.3, 0.2  # for features of length 1
BONUS = 0.5  # for a nat of surprise, in standard deviations of A
FLOOR = 0.2
MEMORY = 0.99  # of the mean squared gradient
IMITATION_STEPS = 100


class _Climber:
    def __init__(self, weights: Array) -> None:
        self._weights, self._squares, self._weight = weights, np.zeros(weights.size), 0.0

    def climb(self, gradient: Array, step: float) -> None:
        self._squares = MEMORY * self._squares + gradient**2
        self._weight = MEMORY * self._weight + 1
        size = np.sqrt(self._squares / self._weight)
        # The second term keeps a weight that is seldom met from taking a leap when it is.
        self._weights.flat[:] += step * gradient / (size + FLOOR * size.mean() + 1e-12)


class ActorCritic(Learner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._actor, self._critic = LinearQ(problem.layout), np.zeros(problem.layout.features, "f4")
        self._climbers = _Climber(self._actor.weights), _Climber(self._critic)
        self._episodes = Episodes(problem.lanes, problem.gamma * problem.lambda_)
        self._spread, self._seed = 0.0, int(problem.rng.integers(2**63))

    def values(self, features: Array) -> Array:
        return self._actor.values(features)

    def act(self, seen: Observation) -> Array:
        return drawn(self.values(seen.features), seen.mask, self.problem.rng)

    def policy(self) -> Softmax:
        return Softmax(self._actor.copy(), np.random.default_rng(self._seed))

    def learn(self, step: Transition) -> None:
        after = self.problem.gamma * (step.next_features @ self._critic) * ~step.done
        delta = step.reward + after - step.features @ self._critic
        advantage, *turns = self._episodes.add(step, delta, step.features, step.mask, step.action)
        if len(advantage):
            self._climbers[1].climb(advantage @ turns[0], ALPHA * self._step(turns[0]))
            self._spread = max(self._spread, float(advantage.std()))
            self._favour(advantage, BONUS * self._spread * self.pace**2, *turns)

    def imitate(self, features: Array, mask: Array, action: Array) -> None:
        for _ in range(IMITATION_STEPS):
            self._favour(np.ones(len(action)), 0.0, features, mask, action)
        self._climbers = _Climber(self._actor.weights), self._climbers[1]

    def _favour(
        self, advantage: Array, bonus: float, features: Array, mask: Array, action: Array
    ) -> None:
        chances = softmax(np.where(mask, self.values(features), -np.inf), axis=1)
        score, surprise = np.eye(mask.shape[1])[action] - chances, entr(chances)
        entropy = surprise - chances * surprise.sum(axis=1, keepdims=True)  # its gradient
        gradient = self._actor.pull_back(features, advantage[:, None] * score + bonus * entropy)
        self._climbers[0].climb(gradient, BETA * self._step(features))

    def _step(self, features: Array) -> float:
        return float(self.pace / np.sqrt((features**2).sum() / len(features)))
