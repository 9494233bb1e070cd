"""Summary actions: which of them mean something now, and the full acts that each stands for.

With S constraint slots, action `kind * S + slot` requests, confirms or selects one slot, and the
actions after those concern the dialogue as a whole.
"""

from collections.abc import Sequence

from woz_core.compiled import Array, kernel
from woz_core.compiled.bits import has
from woz_core.state import coded
from woz_core.state.belief import (
    ALTERNATIVE,
    ANSWER,
    ASK,
    BYE,
    CONFIRM,
    OFFER,
    PLAUSIBLE,
    REPEAT,
    REQMORE,
    SELECT,
    Belief,
    note_system,
    reset,
)
from woz_core.state.coded import NONE, CodedTurn, add_act
from woz_core.state.index import Index

SLOT_KINDS = ("request", "confirm", "select")
GLOBAL_KINDS = ("offer", "alternative", "answer", "reqmore", "repeat", "bye")
HEARD = 0.01  # under this, a value or a request was not heard at all
LEAVING = 0.1  # the least sign of leaving that allows a goodbye
CLEAR = 0.9  # from here on, there is no doubt about what the user did


def action_names(constraints: Sequence[str]) -> list[str]:
    return [f"{kind}({slot})" for kind in SLOT_KINDS for slot in constraints] + [*GLOBAL_KINDS]


@kernel
def action_number(index: Index, kind: int, slot: int) -> int:
    slots = index.constraints
    return kind * slots + slot if kind < OFFER else OFFER * slots + kind - OFFER


@kernel
def top_request(belief: Belief, index: Index) -> float:
    top = 0.0
    for slot in range(index.slots):
        top = max(top, belief.requested[slot])
    return top


@kernel
def allow(belief: Belief, index: Index, mask: Array) -> None:
    """Forbid what would be meaningless, and leave every judgement to the policy.

    It is meaningless to act on what was not heard at all, to ask about what is certain, to beg
    pardon for a turn that was clear, and to go on as if a clear wish had not been spoken.
    """
    request = top_request(belief, index) if belief.offer != NONE else 0.0
    present = belief.bye < CLEAR
    known = by_name = belief.query[index.constraints] != NONE
    for slot in range(index.constraints):
        known |= belief.query[slot] != NONE
        asking = present and not by_name and belief.p[slot, 0] < 1 - HEARD
        mask[action_number(index, ASK, slot)] = asking
        mask[action_number(index, CONFIRM, slot)] = asking and belief.p[slot, 0] >= HEARD
        mask[action_number(index, SELECT, slot)] = asking and belief.p[slot, 1] >= HEARD
    another = belief.reqalts if belief.offer_fits and known else 0.0
    served = (belief.offer_fits or belief.refused) and max(request, another) < CLEAR
    mask[action_number(index, OFFER, NONE)] = present and known and another < CLEAR
    mask[action_number(index, ALTERNATIVE, NONE)] = present and another >= HEARD
    mask[action_number(index, ANSWER, NONE)] = request >= (HEARD if present else CLEAR)
    mask[action_number(index, REQMORE, NONE)] = present and served
    mask[action_number(index, REPEAT, NONE)] = present and belief.clarity < CLEAR
    mask[action_number(index, BYE, NONE)] = belief.bye >= LEAVING and request < CLEAR


@kernel
def greet(belief: Belief, index: Index, system: CodedTurn) -> None:
    """Begin a dialogue."""
    reset(belief, index)
    system.length = 0
    add_act(system, coded.WELCOME, NONE, NONE)
    note_system(belief, index, system)


@kernel
def perform(belief: Belief, index: Index, action: int, system: CodedTurn) -> None:
    """Write the acts of a summary action to `system`, and note that they were said."""
    slots = index.constraints
    kind, slot = action // slots, action % slots
    if kind >= OFFER:
        kind = OFFER + action - OFFER * slots
    system.length = 0
    if kind == ASK:
        add_act(system, coded.REQUEST, slot, NONE)
    elif kind == CONFIRM:
        add_act(system, coded.EXPL_CONF, slot, belief.values[slot, 0])
    elif kind == SELECT:
        add_act(system, coded.SELECT, slot, belief.values[slot, 0])
        add_act(system, coded.SELECT, slot, belief.values[slot, 1])
    elif kind == ANSWER:
        least = min(PLAUSIBLE, top_request(belief, index))
        _describe(index, belief.offer, _requested(belief, index, least), system)
    elif kind in (OFFER, ALTERNATIVE):
        entity = belief.fresh
        if kind == OFFER and (belief.offer_fits or entity == NONE):
            entity = belief.offer if belief.offer_fits else belief.best
        if entity == NONE:
            _refuse(belief, index, system)
        else:
            _describe(index, entity, _to_mention(belief, index), system)
    else:
        act = coded.REQMORE if kind == REQMORE else coded.REPEAT
        add_act(system, coded.BYE if kind == BYE else act, NONE, NONE)
    note_system(belief, index, system)


@kernel
def _requested(belief: Belief, index: Index, least: float) -> int:
    slots = 0
    for slot in range(index.slots):
        slots |= (belief.requested[slot] >= least) << slot
    return slots


@kernel
def _to_mention(belief: Belief, index: Index) -> int:
    """The query's slots, and the questions that were not about an entity already on offer."""
    slots = 0
    if belief.offer == NONE or belief.query[index.constraints] != NONE:
        slots = _requested(belief, index, PLAUSIBLE)
    elif not belief.offer_fits:
        slots = _requested(belief, index, PLAUSIBLE) & belief.just_requested
    for slot in range(index.constraints):
        slots |= (belief.query[slot] >= 0) << slot
    return slots


@kernel
def _describe(index: Index, entity: int, slots: int, system: CodedTurn) -> None:
    """The values are the entity's own, so the coded acts leave them out."""
    add_act(system, coded.OFFER, index.constraints, entity)
    for slot in range(index.slots):
        if has(slots, slot) and slot != index.constraints:
            add_act(system, coded.INFORM, slot, NONE)


@kernel
def _refuse(belief: Belief, index: Index, system: CodedTurn) -> None:
    """Say that nothing fits the query, apart from any matches that were offered before."""
    for slot in range(index.constraints + 1):
        if belief.query[slot] >= 0:
            add_act(system, coded.CANTHELP, slot, belief.query[slot])
    for n in range(belief.matches):
        add_act(system, coded.EXCEPTION, index.constraints, belief.found[n])
