"""What every policy provides."""

from typing import NamedTuple, Protocol

import numpy as np

from woz_core.compiled import Array, entry
from woz_core.state.situations import Support
from woz_core.state.space import DEFAULT, Space
from woz_core.state.summaries.shape import Observation


class Policy(Protocol):
    def act(self, seen: Observation) -> Array:
        """One summary action for each lane, among those that the mask allows."""


class Strategy(NamedTuple):
    """A policy with the tracker and summary that it works on."""

    policy: Policy
    space: Space = DEFAULT
    support: Support = {}  # noqa: RUF012 (what the corpus showed when it was learned; never changed)


class Storable(Policy, Protocol):
    """A policy that a file can hold."""

    def arrays(self) -> dict[str, Array]: ...


@entry
def _best_allowed(scores: Array, mask: Array, best: Array) -> None:
    """numpy's `where` and `argmax` take five times as long on rows so short."""
    for lane in range(len(best)):
        top, first = -np.inf, 0
        for action in range(mask.shape[1]):
            better = mask[lane, action] & (scores[lane, action] > top)
            top, first = scores[lane, action] if better else top, action if better else first
        best[lane] = first


def best_allowed(scores: Array, mask: Array) -> Array:
    best = np.empty(len(mask), np.int64)
    _best_allowed(scores, mask, best)
    return best


def any_allowed(mask: Array, rng: np.random.Generator) -> Array:
    return best_allowed(rng.random(mask.shape, np.float32), mask)


def drawn(scores: Array, mask: Array, rng: np.random.Generator) -> Array:
    """An allowed action by the softmax of its score, through Gumbel noise."""
    return best_allowed(
        scores - np.log(rng.standard_exponential(scores.shape, np.float32) + 1e-30), mask
    )


def ranked(policy: Policy, seen: Observation) -> list[int]:
    """The first lane's allowed actions: each is what the policy takes if it may take no earlier."""
    seen, order = seen._replace(mask=seen.mask.copy()), []
    for _ in range(seen.mask[0].sum()):
        order.append(int(policy.act(seen)[0]))
        seen.mask[0, order[-1]] = False
    return order


class RandomPolicy:
    """Uniform over the allowed actions: what the masks achieve by themselves."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def act(self, seen: Observation) -> Array:
        return any_allowed(seen.mask, self._rng)
