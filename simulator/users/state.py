"""A user's view of the dialogue: the task card, and what has been said so far.

The simulator and the fitting run these same functions, so a context means the same in both.
A user knows of an entity only what the system has said about it.
"""

from typing import Annotated

import numpy as np

from simulator.goals import Goal
from woz_core.acts import LISTS, SYSTEM_ACTS
from woz_core.compiled import Array, Int, Mask, Record, kernel, shaped
from woz_core.compiled.bits import has, size
from woz_core.state import coded
from woz_core.state.belief import SEARCHABLE
from woz_core.state.coded import ANY, NONE, CodedTurn
from woz_core.state.index import Index, fits, holds, search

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
_CUES = np.array([1 << _CUED.index(kind) if kind in _CUED else 0 for kind in coded.TYPES])
_CUES[[coded.LIST, coded.SHOW]] = (
    _CUES[coded.OFFER] | _CUES[coded.SELECT]
)  # which never go together


class User(Record):
    goal: Goal
    wants: Annotated[Array, shaped(Int, SEARCHABLE)]  # the constraints pursued at present
    named: Annotated[Array, shaped(Int, SEARCHABLE)]  # those for which the system found nothing
    cared: Mask
    said: Mask
    confirmed: Mask
    # The entity on offer.
    offer: Int
    told: Mask
    violated: Mask  # constraints that it is known to miss
    trusting: bool  # has gone on without hearing that it meets every constraint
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
    # The user's last turn.
    last: Int
    requests: Mask
    goodbyes: Int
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
    odds: Annotated[Array, shaped(np.float32, MOVE_COUNT)]  # scratch space


@kernel
def begin(user: User, index: Index) -> None:
    """Start a dialogue, once `user.goal` is set."""
    user.said = user.confirmed = user.told = user.violated = user.requests = user.cared = 0
    user.setbacks = user.goodbyes = user.turns = user.silences = user.confirmations = 0
    user.own_types = user.earlier_types = user.ever_requested = user.refusals = 0
    user.has_fallback = False
    user.offer, user.last = NONE, NOTHING
    user.trusting = user.refused = False
    user.seeks_another = user.goal.alternative
    for slot in range(index.constraints + 1):
        _pursue(user, slot, user.goal.first[slot])
        user.has_fallback |= user.goal.first[slot] != user.goal.final[slot]
    user.moved = False


@kernel
def _pursue(user: User, slot: int, value: int) -> None:
    bit = 1 << slot
    user.wants[slot], user.moved = value, True
    user.cared = user.cared & ~bit | bit * (value >= 0)
    user.said &= ~bit
    user.confirmed &= ~bit


@kernel
def _start_over(user: User) -> None:
    """The goal stays, and must be said again."""
    user.said = user.confirmed = user.told = user.violated = 0
    user.offer, user.trusting = NONE, False


@kernel
def listen(user: User, index: Index, system: CodedTurn) -> None:
    user.prompt, user.asked, user.mistaken = OPEN, NONE, 0
    user.listed, user.choice = 0, NONE
    content = (
        user.offer != NONE and not user.violated and user.last not in (INFORMED, WANTED_ANOTHER)
    )
    if system.length and system.acts[0].type == coded.WELCOME:
        _start_over(user)
    _take_offer(user, index, system)
    _take_refusal(user, index, system)
    _take_questions(user, index, system)
    user.violated = 0
    for slot in range(index.constraints):
        if has(user.told, slot) and not holds(index, user.offer, user.wants[slot]):
            user.violated |= 1 << slot
    prompt = user.prompt
    grounded = user.confirmed if prompt == CONFIRMS_RIGHT else user.said
    user.setback = (
        prompt in (CONFIRMS_WRONG, SELECTS, REFUSES_WRONG, PARDON)
        or (prompt == LISTS_NONE and user.mistaken != 0)
        or (user.asked != NONE and has(grounded, user.asked))
        or (prompt in (OFFERS, STAYS) and user.violated & user.said != 0)
        or (prompt == OFFERS and content)
        or (user.last == REQUESTED and user.requests & ~user.told != 0)
        or (user.last == WANTED_ANOTHER and prompt not in (OFFERS, NO_MORE))
        or (user.last == INFORMED and prompt == REQMORE)
    )
    user.setbacks += user.setback
    user.confirmations += prompt in (CONFIRMS_RIGHT, CONFIRMS_WRONG, SELECTS)


@kernel
def _take_offer(user: User, index: Index, system: CodedTurn) -> None:
    for n in range(system.length):
        act = system.acts[n]
        if act.type == coded.OFFER and act.value != NONE:
            user.prompt = STAYS
            if act.value != user.offer:
                user.seeks_another &= user.offer == NONE or user.violated != 0
                user.prompt, user.offer, user.trusting = OFFERS, act.value, False
                # Whoever picked it from a list knows what it is.
                user.told = 1 << index.constraints | user.cared * has(user.own_types, coded.CHOOSE)
    for n in range(system.length):
        act = system.acts[n]
        if act.type == coded.INFORM and act.slot != NONE and user.offer != NONE:
            user.told |= 1 << act.slot
            user.prompt = STAYS if user.prompt == OPEN else user.prompt


@kernel
def _take_refusal(user: User, index: Index, system: CodedTurn) -> None:
    """Only a true "nothing fits", about the user's own constraints, moves the goal on."""
    refuses = excepts = wrong = False
    for slot in range(index.constraints + 1):
        user.named[slot] = ANY
    for n in range(system.length):
        act = system.acts[n]
        refuses |= act.type in (coded.CANTHELP, coded.EXCEPTION)
        excepts |= act.type == coded.EXCEPTION
        if act.type == coded.CANTHELP and 0 <= act.slot <= index.constraints and act.value >= 0:
            user.named[act.slot] = act.value
            wrong |= act.value != user.wants[act.slot]
            user.mistaken |= (act.value != user.wants[act.slot]) << act.slot
    user.mistaken &= ~(1 << index.constraints)
    if not refuses:
        return
    user.prompt, user.refusals = REFUSES_WRONG, user.refusals + 1
    if excepts and not wrong:
        user.prompt, user.seeks_another = NO_MORE, False
    elif not wrong and search(index, user.named, user.goal.found) == 0:
        user.prompt, user.offer, user.told, user.refused = REFUSES_RIGHT, NONE, 0, True
        for slot in range(index.constraints):
            if user.wants[slot] != user.goal.final[slot]:
                _pursue(user, slot, user.goal.final[slot])
                user.refused, user.mistaken = False, user.mistaken | 1 << slot


@kernel
def _take_questions(user: User, index: Index, system: CodedTurn) -> None:
    user.cue = 0
    for n in range(system.length):
        kind, slot, value = system.acts[n].type, system.acts[n].slot, system.acts[n].value
        user.cue |= _CUES[kind]
        if kind in (coded.REQMORE, coded.REPEAT, coded.CONFIRM_DOMAIN) and user.prompt == OPEN:
            user.prompt = REQMORE if kind == coded.REQMORE else PARDON
            user.prompt = CONFIRMS_RIGHT if kind == coded.CONFIRM_DOMAIN else user.prompt
        if kind in (coded.LIST, coded.SHOW) and value != NONE:
            _take_item(user, index, value, kind == coded.SHOW)
        if not 0 <= slot < index.constraints:
            continue
        if kind in (coded.EXPL_CONF, coded.IMPL_CONF, coded.MATCHING) and value != user.wants[slot]:
            user.mistaken |= 1 << slot
        if kind == coded.REQUEST:
            user.asked, user.prompt = slot, ASKS_CARED if has(user.cared, slot) else ASKS_FREE
        elif kind == coded.SELECT:
            user.asked, user.prompt = slot, SELECTS
        elif kind == coded.EXPL_CONF and user.prompt != CONFIRMS_WRONG:
            right = value == user.wants[slot]
            user.asked, user.prompt = slot, CONFIRMS_RIGHT if right else CONFIRMS_WRONG


@kernel
def _take_item(user: User, index: Index, entity: int, on_screen: bool) -> None:
    """A user knows on a list what they are after."""
    if user.choice == NONE and entity != user.offer and fits(index, entity, user.wants):
        user.choice = user.listed
    user.listed, user.on_screen = user.listed + 1, on_screen
    user.prompt = LISTS_NONE if user.choice == NONE else SHOWS if on_screen else SPEAKS


@kernel
def remember(user: User, index: Index, said: CodedTurn) -> None:
    """Take in the user's own turn. A real user who names another value now pursues that."""
    was = need(user)
    user.last, user.requests = OTHER if said.length else NOTHING, 0
    user.earlier_types, user.own_types = user.own_types, 0
    user.silences += said.length == 0
    informs = leaves = False
    for n in range(said.length):
        kind, slot, value = said.acts[n].type, said.acts[n].slot, said.acts[n].value
        user.own_types |= 1 << kind
        if kind == coded.INFORM and 0 <= slot < index.constraints:
            if value != user.wants[slot]:
                _pursue(user, slot, value)
            user.said |= 1 << slot
            informs = True
        elif kind in (coded.REQUEST, coded.CONFIRM) and slot != NONE:
            user.last, user.requests = REQUESTED, user.requests | 1 << slot
        elif kind == coded.RESTART:
            _start_over(user)
        elif kind == coded.REQALTS:
            user.last = WANTED_ANOTHER
        elif kind == coded.AFFIRM and user.prompt == CONFIRMS_RIGHT and user.asked != NONE:
            user.said |= 1 << user.asked
            user.confirmed |= 1 << user.asked
        leaves |= kind == coded.BYE or (kind == coded.NEGATE and user.prompt == REQMORE)
    user.ever_requested |= user.requests
    user.last = INFORMED if informs else user.last
    user.seeks_another |= user.last == WANTED_ANOTHER and VERIFY <= was <= DONE
    user.trusting |= was == VERIFY and user.requests != 0 and user.requests & unverified(user) == 0
    user.goodbyes = user.goodbyes + 1 if leaves and not informs else 0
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
    if user.violated:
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
def satisfied(user: User, index: Index) -> bool:
    """Task success, judged from the goal and never from what the user believes."""
    if not user.goal.solvable:
        return user.refused
    return user.offer != NONE and pending(user) == 0 and fits(index, user.offer, user.goal.final)
