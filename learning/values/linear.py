"""A linear action-value function whose weights are shared across slots.

    Q(s, a) = weights[kind of a] . [the dialogue's features, the features of a's own slot]

So "confirm" is learned once for all slots, and the weights hardly grow with the domain.
"""

import numpy as np

from learning.policy import best_allowed, drawn
from woz_core.compiled import Array, entry
from woz_core.state.coded import NONE
from woz_core.state.summaries.shape import Layout, Observation


def weight_shape(layout: Layout) -> tuple[int, int]:
    return layout.slot_kinds + layout.global_kinds, layout.global_features + layout.slot_features


@entry
def _gather(features: Array, actions: Array, blocks: Array, shared: int, gradient: Array) -> None:
    for lane in range(len(actions)):
        source, target, block = features[lane], gradient[lane], blocks[actions[lane]]
        for n in range(shared):
            target[n] = source[n]
        own, rest = source[max(0, block) :], target[shared:]
        for n in range(len(rest)):
            rest[n] = own[n] if block != NONE else 0


class LinearQ:
    def __init__(self, layout: Layout, weights: Array | None = None) -> None:
        self._layout = layout
        self.weights = np.zeros(weight_shape(layout), np.float32)
        if weights is not None:
            self.weights[:] = weights
        per_slot = np.arange(layout.slot_kinds).repeat(layout.slots)
        self.kind = np.concatenate([per_slot, layout.slot_kinds + np.arange(layout.global_kinds)])
        # uses[feature, action] is the place of the weight that joins the two, or -1 for none.
        # Its width is rounded up to a multiple of 8, which BLAS multiplies a third faster.
        shared, own = layout.global_features, layout.slot_features
        start = self.kind * (shared + own)
        self._uses = np.full((layout.features, -(-layout.actions // 8) * 8), -1)
        self._uses[:shared, : layout.actions] = start + np.arange(shared)[:, None]
        for action in range(len(per_slot)):
            block = shared + action % layout.slots * own
            self._uses[block : block + own, action] = start[action] + shared + np.arange(own)
        self._blocks = np.full(layout.actions, NONE)  # where each action's slot's features start
        self._blocks[: len(per_slot)] = (
            shared + np.arange(len(per_slot)) % max(1, layout.slots) * own
        )

    def values(self, features: Array) -> Array:
        """Q for every action: [lanes, actions]."""
        values: Array = features @ np.append(self.weights, np.float32(0)).take(self._uses)
        return values[:, : len(self.kind)]

    def gradient(self, features: Array, actions: Array) -> Array:
        """The gradient of Q(s, a) for the weights of a's kind: [lanes, weights in a row]."""
        gradient = np.empty((len(features), self.weights.shape[1]), features.dtype)
        _gather(features, actions, self._blocks, self._layout.global_features, gradient)
        return gradient

    def pull_back(self, features: Array, surplus: Array) -> Array:
        """The gradient for all weights of the sum of `surplus` times Q, both [lanes, actions]."""
        uses, joint = self._uses[:, : len(self.kind)], features.T @ surplus.astype(np.float32)
        return np.bincount(uses[uses >= 0], joint[uses >= 0], self.weights.size)

    def act(self, seen: Observation) -> Array:
        return best_allowed(self.values(seen.features), seen.mask)

    def arrays(self) -> dict[str, Array]:
        return {"weights": self.weights}

    def copy(self) -> LinearQ:
        return LinearQ(self._layout, self.weights)


class Softmax:
    """A stochastic policy: π(a | s) ∝ exp(preference of a in s)."""

    def __init__(self, preferences: LinearQ, rng: np.random.Generator) -> None:
        self._preferences, self._rng = preferences, rng

    def act(self, seen: Observation) -> Array:
        return drawn(self._preferences.values(seen.features), seen.mask, self._rng)

    def arrays(self) -> dict[str, Array]:
        return self._preferences.arrays()
