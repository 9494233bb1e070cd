"""A user's view of the dialogue: the task card, and what has been said so far.

The simulator and the fitting run these same functions, so a context means the same in both.
A user knows of an entity only what the system has said about it.
"""

from typing import Annotated

import numpy as np

from simulator.goals import Goal
from woz_core.acts import LISTS, SYSTEM_ACTS
from woz_core.compiled import Array, Int, Mask, Record, kernel, shaped
from woz_core.compiled.bits import size
from woz_core.state import coded
from woz_core.state.coded import NONE, CodedTurn
from woz_core.state.index import SEARCHABLE, Index, fits

# What the system has just done, relative to the goal.
PROMPTS = (
    *("open", "requests a constraint", "requests a free slot", "confirms rightly"),
    *("confirms wrongly", "selects", "offers", "stays with its offer", "refuses rightly"),
    *("refuses wrongly", "has no more", "asks for more", "asks to repeat"),
    *("lists nothing that fits", "speaks a list with a fit", "shows a list with a fit"),
)
(
    OPEN,
    ASKS_CARED,
    ASKS_FREE,
    CONFIRMS_RIGHT,
    CONFIRMS_WRONG,
    SELECTS,
    OFFERS,
    STAYS,
    REFUSES_RIGHT,
    REFUSES_WRONG,
    NO_MORE,
    REQMORE,
    PARDON,
    LISTS_NONE,
    SPEAKS,
    SHOWS,
) = range(len(PROMPTS))

# What is on top of the user's agenda.
NEEDS = ("state", "wait", "correct", "verify", "another", "ask", "done", "refused", "leave")
STATE, WAIT, CORRECT, VERIFY, ANOTHER, ASK, DONE, REFUSED, LEAVE = range(len(NEEDS))

# The user's own last move.
NOTHING, INFORMED, REQUESTED, WANTED_ANOTHER, OTHER = range(5)
MOST = 3  # counts in a context stop here, and so do the slots in one turn
MOVE_COUNT = 32
_CUED = [kind for kind in SYSTEM_ACTS.takes if kind not in ("matching", *LISTS)]
CUES = 1 << len(_CUED)
CUE_OF = np.array([1 << _CUED.index(kind) if kind in _CUED else 0 for kind in coded.TYPES])
CUE_OF[[coded.LIST, coded.SHOW]] = (
    CUE_OF[coded.OFFER] | CUE_OF[coded.SELECT]
)  # which never go together


class User(Record):
    goal: Goal
    wants: Annotated[Array, shaped(Int, SEARCHABLE)]  # the constraints pursued at present
    named: Annotated[Array, shaped(Int, SEARCHABLE)]  # those for which the system found nothing
    cared: Mask
    free: Mask  # the other constraint slots
    said: Mask
    confirmed: Mask
    # The entity on offer.
    offer: Int
    told: Mask
    violated: Mask  # constraints that it is known to miss
    trusting: bool  # has gone on without hearing that it meets every constraint
    overlooks: bool  # has gone on although it is known to miss one
    seeks_another: bool
    refused: bool  # was rightly told that nothing fits the final goal
    # The system's last turn.
    prompt: Int
    asked: Int
    mistaken: Mask  # slots for which it has another value than the one pursued
    listed: Int  # how many entities it listed
    on_screen: bool
    choice: Int  # the place of the first of them that fits, or NONE
    setback: bool  # it showed that the user had been misheard or ignored
    setbacks: Int
    annoyance: Int  # the setbacks, of which the worst kinds count double
    system_said: Int  # a number that stands for its acts
    # The user's last turn.
    last: Int
    informs: Mask
    requests: Mask
    goodbyes: Int
    left_satisfied: bool  # whether the goal was met at the first of those
    turns: Int
    # What a fitted user's habits go by.
    cue: Mask  # the system's last act types
    own_types: Mask  # the user's
    earlier_types: Mask  # those of the turn before
    ever_requested: Mask
    silences: Int
    refusals: Int
    has_fallback: bool
    moved: bool  # pursues something other than the first choice
    confirmations: Int
    # The slots for which a simulated user pursues another value than the card's.
    wavering: Mask
    straying: Mask
    odds: Annotated[Array, shaped(np.float32, MOVE_COUNT)]  # scratch space


@kernel
def begin(user: User, index: Index) -> None:
    """Start a dialogue, once `user.goal` is set."""
    user.said = user.confirmed = user.told = user.violated = user.requests = user.cared = 0
    user.setbacks = user.goodbyes = user.turns = user.silences = user.confirmations = 0
    user.own_types = user.earlier_types = user.ever_requested = user.refusals = 0
    user.annoyance = user.system_said = user.informs = user.wavering = user.straying = 0
    user.offer, user.last = NONE, NOTHING
    user.trusting = user.overlooks = user.refused = user.has_fallback = False
    user.seeks_another = user.goal.alternative
    for slot in range(index.constraints + 1):
        pursue(user, slot, user.goal.first[slot])
        user.has_fallback |= user.goal.first[slot] != user.goal.final[slot]
    user.moved, user.free = False, (1 << index.constraints) - 1 & ~user.cared


@kernel
def pursue(user: User, slot: int, value: int) -> None:
    bit = 1 << slot
    user.wants[slot], user.moved = value, True
    user.cared = user.cared & ~bit | bit * (value >= 0)
    user.said &= ~bit
    user.confirmed &= ~bit


@kernel
def start_over(user: User) -> None:
    """The goal stays, and must be said again."""
    user.said = user.confirmed = user.told = user.violated = 0
    user.offer, user.trusting = NONE, False


@kernel
def remember(user: User, index: Index, said: CodedTurn) -> None:
    """Take in the user's own turn. A real user who names another value now pursues that."""
    was = need(user)
    user.last, user.requests, user.informs = OTHER if said.length else NOTHING, 0, 0
    user.earlier_types, user.own_types = user.own_types, 0
    user.silences += said.length == 0
    leaves = False
    for n in range(said.length):
        kind, slot, value = said.acts[n].type, said.acts[n].slot, said.acts[n].value
        user.own_types |= 1 << kind
        if kind == coded.INFORM and 0 <= slot < index.constraints:
            if value != user.wants[slot]:
                pursue(user, slot, value)
            user.said |= 1 << slot
            user.informs |= 1 << slot
        elif kind in (coded.REQUEST, coded.CONFIRM) and slot != NONE:
            user.last, user.requests = REQUESTED, user.requests | 1 << slot
        elif kind == coded.RESTART:
            start_over(user)
        elif kind == coded.REQALTS:
            user.last = WANTED_ANOTHER
        elif kind == coded.AFFIRM and user.prompt == CONFIRMS_RIGHT and user.asked != NONE:
            user.said |= 1 << user.asked
            user.confirmed |= 1 << user.asked
        leaves |= kind == coded.BYE or (kind == coded.NEGATE and user.prompt == REQMORE)
    user.ever_requested |= user.requests
    user.last = INFORMED if user.informs else user.last
    user.seeks_another |= user.last == WANTED_ANOTHER and VERIFY <= was <= DONE
    user.trusting |= was == VERIFY and user.requests != 0 and user.requests & unverified(user) == 0
    if user.last in (INFORMED, WANTED_ANOTHER):
        user.overlooks = False
    elif was == CORRECT and user.requests & ~user.cared:
        user.overlooks = user.trusting = True
    user.goodbyes = user.goodbyes + 1 if leaves and not user.informs else 0
    if user.goodbyes == 1:
        user.left_satisfied = _satisfied(user, index)
    user.turns += 1


@kernel
def unverified(user: User) -> int:
    return user.cared & ~user.told if user.offer != NONE else 0


@kernel
def pending(user: User) -> int:
    return user.goal.wanted & ~user.told


@kernel
def need(user: User) -> int:
    if user.goodbyes:
        return LEAVE
    if user.refused:
        return REFUSED
    if user.offer == NONE:
        return STATE if user.cared & ~user.said else WAIT
    if user.violated and not user.overlooks:
        return CORRECT
    if unverified(user) and not user.trusting:
        return VERIFY
    if user.seeks_another:
        return ANOTHER
    return ASK if pending(user) else DONE


@kernel
def context(user: User) -> tuple[int, int, int, int, int, int]:
    """The row of a user model's table that decides the next move."""
    unsaid = min(size(user.cared & ~user.said), MOST - 1)
    waiting = min(size(pending(user)), MOST - 1)
    return user.prompt, need(user), unsaid, waiting, user.last, int(user.setback)


@kernel
def succeeded(user: User, index: Index) -> bool:
    """Task success, for simulated and recorded dialogues alike.

    It is judged from the goal and from what was said, never from what the user believes. What the
    system says after the user's goodbye does not count.
    """
    return user.left_satisfied if user.goodbyes else _satisfied(user, index)


@kernel
def _satisfied(user: User, index: Index) -> bool:
    if not user.goal.solvable:
        return user.refused
    return user.offer != NONE and pending(user) == 0 and fits(index, user.offer, user.goal.final)
