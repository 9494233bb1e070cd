"""A tracker's output in DSTC's format, and how much of it is right."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from learning.tracking.truth import Truth
from woz_core.state.belief import Belief
from woz_core.state.live import DialogueState

DIGITS = 10**6


class Tracked(Struct, rename="kebab"):
    goal_labels: dict[str, dict[str, float]]
    method_label: dict[str, float]
    requested_slots: dict[str, float]


class Session(Struct, rename="kebab"):
    session_id: str
    turns: list[Tracked]


class TrackerOutput(Struct, rename="kebab"):
    dataset: str
    wall_time: float
    sessions: list[Session]


class Accuracy(NamedTuple):
    """Shares of the labelled turns, or None if there are none."""

    turns: int
    joint: float | None
    method: float | None
    requested: float | None


def snapshot(state: DialogueState, slots: Mapping[str, int]) -> Tracked:
    """A belief keeps a request until it is answered, but DSTC asks for this turn's alone."""
    fresh = int(Belief.at(state.minds.beliefs, 0).just_requested)
    return Tracked(
        {slot: _shares(values) for slot, values in state.goal.items()},
        _shares(state.method),
        {s: min(1.0, round(p, 6)) for s, p in state.requested.items() if fresh >> slots[s] & 1},
    )


def _shares(chances: Mapping[str, float]) -> dict[str, float]:
    """Rounded down, so that they add up to at most 1 in any order."""
    scale = (DIGITS - 1e-3) / max(1.0, sum(chances.values()))
    return {key: share for key, p in chances.items() if (share := math.floor(p * scale) / DIGITS)}


def likeliest(chances: Mapping[str, float]) -> str | None:
    """None holds the remaining probability."""
    best = max(chances, key=chances.__getitem__, default=None)
    return best if best is not None and chances[best] > 1 - sum(chances.values()) else None


def accuracy(turns: Iterable[tuple[Tracked, Truth | None]]) -> Accuracy:
    marks = [_marks(tracked, truth) for tracked, truth in turns if truth]
    joint, method, requested = (
        sum(mark[n] for mark in marks) / len(marks) if marks else None for n in range(3)
    )
    return Accuracy(len(marks), joint, method, requested)


def _marks(tracked: Tracked, truth: Truth) -> tuple[bool, bool, bool]:
    goal = {slot: best for slot, p in tracked.goal_labels.items() if (best := likeliest(p))}
    requested = {slot for slot, p in tracked.requested_slots.items() if p > 0.5}
    method = likeliest(tracked.method_label) or "none"
    return goal == truth.goal, method == truth.method, requested == truth.requested
