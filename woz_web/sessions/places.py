"""Counterbalancing: a subject gets the order that has the fewest, counting those under way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from woz_core.study.history import History
from woz_core.study.protocol import Order
from woz_web.sessions.session import LiveSession


class Tally(NamedTuple):
    """A dropout or a withdrawal holds no place, so theirs is given out again."""

    completed: Counter[Order]
    under_way: Counter[Order]
    dropped: Counter[Order]


def tally(sessions: Iterable[LiveSession], source: str, history: History) -> Tally:
    """By the conditions' names of today, so that renaming one frees no place."""
    counts = Tally(Counter(), Counter(), Counter())
    for session in sessions:
        if session.order and session.replay.source == source:
            ending = session.replay.exit
            group = counts.completed if ending == "completed" else counts.dropped
            order = history.order(session.record.study_version, session.order)
            (group if ending else counts.under_way)[order] += 1
    return counts


def choose(orders: Sequence[Order], counts: Tally, places: int | None, rng: Random) -> Order | None:
    """None if all `places` are filled or in use."""
    taken = counts.completed + counts.under_way
    if places is not None and sum(taken[order] for order in orders) >= places:
        return None
    return min(orders, key=lambda order: (taken[order], counts.completed[order], rng.random()))
