"""Which summary actions mean something now.

It is meaningless to act on what was not heard at all, to ask about what is certain, to beg pardon
for a turn that was clear, and to go on as if a clear wish had not been spoken. Every other
judgement is left to the policy.
"""

from collections.abc import Sequence

import numpy as np

from woz_core.compiled import Array, kernel
from woz_core.limits import MAX_CONSTRAINT_SLOTS
from woz_core.state.actions import (
    BY_CONSTRAINTS,
    BY_NAME,
    CHECK,
    GREET,
    HEARD,
    HEEDED,
    MORE,
    askable,
    implicit_pair,
)
from woz_core.state.belief import (
    ALTERNATIVE,
    ANSWER,
    BYE,
    CLEAR,
    OFFER,
    REPEAT,
    REQMORE,
    WELCOME,
    Belief,
    top_request,
)
from woz_core.state.coded import NONE
from woz_core.state.index import Index

LEAVING = 0.1  # the least sign of leaving that allows a goodbye
_WIDTH = MAX_CONSTRAINT_SLOTS


def action_table(actions: Sequence[tuple[int, int]]) -> Array:
    """Four rows: each action's kind and slot, and the bits of `allow`'s two sets that permit it."""
    columns = [
        (kind, slot, 0, 1 << kind)
        if kind >= OFFER
        else (kind, slot, ((1 << _WIDTH) - 1 if slot == NONE else 1 << slot) << kind * _WIDTH, 0)
        for kind, slot in actions
    ]
    return np.array(columns, np.int64).T.copy()


@kernel
def allow(belief: Belief, index: Index, table: Array, mask: Array) -> None:
    about_slots, kinds = 0, 1 << REPEAT | 1 << GREET | (belief.restart > HEEDED) << WELCOME
    if max(belief.restart, belief.again) <= HEEDED:
        ask, confirm, select = askable(belief, index)
        about_slots = (ask | confirm << _WIDTH | select << 2 * _WIDTH) * (belief.bye < CLEAR)
        kinds = _whole(belief, index)
    for action in range(len(mask)):
        mask[action] = about_slots & table[2, action] | kinds & table[3, action] != 0


@kernel
def _whole(belief: Belief, index: Index) -> int:
    """The kinds that concern no one slot."""
    request = top_request(belief, index) if belief.offer != NONE else 0.0
    present = belief.bye < CLEAR
    known = by_name = belief.query[index.constraints] != NONE
    for slot in range(index.constraints):
        known |= belief.query[slot] != NONE
    another = belief.reqalts if belief.offer_fits & known else 0.0
    served = (belief.offer_fits | belief.refused) & (max(request, another) < CLEAR)
    news = (belief.informed >= HEARD) | (belief.chosen != NONE) | (not belief.offer_fits)
    offers = present & known & news & (another < CLEAR)
    answers = request >= (HEARD if present else CLEAR)
    return int(
        offers << OFFER
        | (offers & by_name) << BY_NAME
        | (offers & (not by_name)) << BY_CONSTRAINTS
        | (present & (another >= HEARD)) << ALTERNATIVE
        | answers << ANSWER
        | (answers & (belief.checking != 0)) << CHECK
        | (answers & (belief.more >= HEARD)) << MORE
        | (present & served) << REQMORE
        | (present & (belief.clarity < CLEAR)) << REPEAT
        | ((belief.bye >= LEAVING) & (request < CLEAR)) << BYE
    )


@kernel
def allow_confreq(belief: Belief, index: Index) -> bool:
    """Kept out of `allow`, since few summaries have this action and it takes a search."""
    heeded = max(belief.restart, belief.again) > HEEDED
    return belief.bye < CLEAR and not heeded and implicit_pair(belief, index)[0] != NONE
