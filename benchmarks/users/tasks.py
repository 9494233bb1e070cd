"""Drawing what a user sets out to do."""

from random import Random
from typing import NamedTuple

from benchmarks.users.table import Goal, Table

WITH_FALLBACK = 0.2
IMPOSSIBLE = 0.05
WITH_ALTERNATIVE = 0.15


class Task(NamedTuple):
    constraints: Goal
    wanted: tuple[str, ...]  # the slots to find out
    fallback: Goal | None = None  # the whole second choice, for when nothing fits the first
    alternative: bool = False  # whether to ask for another entity after the first that fits


def draw_task(table: Table, rng: Random) -> Task:
    """Most tasks describe a real entity. The others start from a goal that nothing fits."""
    goal = _draw_goal(table, rng)
    count = min(rng.choice((1, 1, 2, 2, 3)), len(table.requestable))
    wanted = tuple(rng.sample(table.requestable, count))
    kind = rng.random()
    if kind < WITH_FALLBACK + IMPOSSIBLE and (first := vary(goal, table, rng, possible=False)):
        return Task(first, wanted, fallback=goal if kind < WITH_FALLBACK else None)
    return Task(goal, wanted, alternative=rng.random() < WITH_ALTERNATIVE)


def vary(goal: Goal, table: Table, rng: Random, *, possible: bool) -> Goal | None:
    """The goal with one value changed, so that some entity fits it, or so that none does."""
    changes = [(slot, value) for slot in goal for value in table.values[slot]]
    rng.shuffle(changes)
    for slot, value in changes:
        changed = {**goal, slot: value}
        if value != goal[slot] and bool(table.matching(changed)) == possible:
            return changed
    return None


def _draw_goal(table: Table, rng: Random) -> Goal:
    row = rng.choice([row for row in table.rows if any(row[slot] for slot in table.values)])
    filled = [slot for slot in table.values if row[slot]]
    count = min(rng.choice((1, 2, 2, 2, 3, 3, 3, 4)), len(filled))
    return {slot: row[slot] for slot in rng.sample(filled, count)}
