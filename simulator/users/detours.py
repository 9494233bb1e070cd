"""Users who do not keep to their task card.

A user may set out with another value for a slot. One who wavers changes their mind when that value
is offered or found to have no match. One who strays keeps it, and then fails if the card asks for
another.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from simulator.chance import Stream, below, draw, member, uniform
from simulator.users import state
from simulator.users.listening import find_violations
from simulator.users.state import User
from woz_core.compiled import Array, kernel
from woz_core.compiled.bits import has
from woz_core.state.coded import NONE
from woz_core.state.index import Index, search

# A table of detours has a row for a slot that the card leaves free, one for a slot that it
# constrains, and one for a change of mind, which either keeps to the card or wavers on.
FREE, CONSTRAINED, CHANGING = range(3)
KEEPS, WAVERS, STRAYS = range(3)


def prior_detours(index: Index) -> Array:
    free = 0.05 / index.constraints
    return np.array([[1 - 2 * free, free, free], [0.935, 0.06, 0.005], [0.8, 0.2, 0.0]])


@kernel
def set_out(user: User, detours: Array, index: Index, stream: Stream) -> None:
    for slot in range(index.constraints * user.goal.solvable):
        constrained = user.goal.final[slot] >= 0
        way = draw(stream, detours[int(constrained)])
        if way == STRAYS and not constrained:  # a further wish, which something meets
            search(index, user.goal.final, user.goal.found)
            if index.cells[user.goal.found[0], slot] != NONE:
                state.pursue(user, slot, index.cells[user.goal.found[0], slot])
        elif way != KEEPS and _pursue_another(user, index, slot, stream):
            user.wavering |= (way == WAVERS) << slot
            user.straying |= (way == STRAYS) << slot
    user.moved = False


@kernel
def reconsider(user: User, detours: Array, index: Index, stream: Stream) -> None:
    """Called once the user has listened to the system's turn."""
    served = user.prompt == state.OFFERS and not user.violated
    if not (user.wavering and (served or user.refused)):
        return
    slot = member(user.wavering, uniform(stream))
    wavers_on = draw(stream, detours[CHANGING]) == WAVERS
    if not (wavers_on and _pursue_another(user, index, slot, stream)):
        state.pursue(user, slot, user.goal.final[slot])
        user.wavering &= ~(1 << slot)
    user.refused, user.mistaken = False, user.mistaken | 1 << slot
    user.trusting &= has(user.told, slot)
    find_violations(user, index)


@kernel
def _pursue_another(user: User, index: Index, slot: int, stream: Stream) -> bool:
    """Take some entity's value that is not the card's. Returns whether there was one."""
    for _ in range(10):
        value = index.cells[below(stream, len(index.cells)), slot]
        if value not in (NONE, user.wants[slot], user.goal.first[slot], user.goal.final[slot]):
            state.pursue(user, slot, value)
            return True
    return False


def detours_in(
    first: int, final: int, said: Sequence[int], settled: bool
) -> Iterator[tuple[int, int]]:
    """The cells of the table that a real user's values for one slot count towards.

    `settled` says that the task failed, with the user on an offer that has their last value.
    """
    off_card = [value not in (first, final) for value, _ in groupby(said)]
    if off_card and off_card[-1] and (final < 0 or settled):
        yield int(final >= 0), STRAYS
    else:
        yield int(final >= 0), WAVERS if any(off_card) else KEEPS
        yield from ((CHANGING, int(after)) for before, after in pairwise(off_card) if before)
