"""What a summary space consists of, as far as a learner needs to know."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from woz_core.compiled import Array, Records, kernel
from woz_core.state.belief import Belief
from woz_core.state.index import Index


class Layout(NamedTuple):
    """How features and actions divide among the slots, so that a learner can share weights.

    Features are one block for the dialogue, then one for each slot. Action `kind * slots + slot`
    concerns one slot, and the actions after those concern the dialogue as a whole.
    """

    slots: int
    global_features: int
    slot_features: int
    slot_kinds: int
    global_kinds: int

    @property
    def features(self) -> int:
        return self.global_features + self.slots * self.slot_features

    @property
    def actions(self) -> int:
        return self.slots * self.slot_kinds + self.global_kinds


class Table(NamedTuple):
    """Numbers the states for a tabular learner: each test that features pass adds its step."""

    size: int
    columns: Array
    thresholds: Array
    steps: Array

    @classmethod
    def of(cls, factors: Sequence[Sequence[tuple[int, float, int]]]) -> Table:
        """A factor's level is the sum over its tests (column, threshold, levels gained)."""
        size, tests = 1, []
        for factor in factors:
            gains = {c: sum(g for own, _, g in factor if own == c) for c, _, _ in factor}
            tests += [(column, threshold, gain * size) for column, threshold, gain in factor]
            size *= 1 + max(gains.values())
        columns, thresholds, steps = zip(*tests, strict=True)
        return cls(size, np.array(columns), np.array(thresholds, "f4"), np.array(steps, float))

    def states(self, features: Array) -> Array:
        passed: Array = features[:, self.columns] >= self.thresholds
        return (passed @ self.steps).astype(np.int64)


class Shape(NamedTuple):
    """A summary space for one study's slots."""

    layout: Layout
    features: list[str]
    actions: dict[str, tuple[int, int]]  # each one's kind and slot
    table: Table | None  # None if its states cannot be listed


class Observation(NamedTuple):
    """All that a policy may see, with one row for each lane."""

    beliefs: Records[Belief]
    features: Array
    mask: Array


class Summary(NamedTuple):
    shape: Callable[[Sequence[str]], Shape]
    summarise: Callable[[Records[Belief], Array, Array, Index, Array], None]
    tracker: str  # the one that goes with it by default


def bins(what: str, edges: Sequence[float]) -> list[str]:
    return [f"{what} < {edges[0]}", *(f"{what} >= {edge}" for edge in edges)]


def crossed(*factors: Sequence[str]) -> list[str]:
    return [", ".join(levels) for levels in product(*factors)]


def one_hot(first: int, levels: Sequence[int]) -> list[tuple[int, float, int]]:
    """A factor of a `Table`, from a one-hot group and the level that each of its features means."""
    return [(first + n, 0.5, level) for n, level in enumerate(levels)]


def per_slot(kinds: dict[str, int], constraints: Sequence[str]) -> dict[str, tuple[int, int]]:
    return {
        f"{name}({slot})": (kind, number)
        for name, kind in kinds.items()
        for number, slot in enumerate(constraints)
    }


@kernel
def level_of(value: float, edges: tuple[float, ...]) -> int:
    level = 0
    for edge in edges:
        level += value >= edge
    return level
