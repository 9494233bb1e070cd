"""A user's turn: a move, filled in from the agenda.

A move fixes the turn's act types. Its slots come off the agenda in order: the one that the system
asked about, those it got wrong, those not yet said, and those that an offer left open.
"""

import numpy as np

from simulator.chance import Stream, draw_tilted, member, uniform
from simulator.users.state import MOST, MOVE_COUNT, PARDON, User, pending, unverified
from woz_core.compiled import Array, kernel
from woz_core.compiled.bits import size
from woz_core.state import coded
from woz_core.state.coded import NONE, CodedTurn, add_act
from woz_core.state.index import Index

# What follows a move's leading acts. An aside informs without answering the question, and a check
# or a query asks about a constraint that the offer left open. Both is informs and one request.
BARE, INFORMS, ASIDE, REQUESTS, CHECK, QUERY, BOTH, DENIES = range(8)
_INFORM, _REQUEST = (coded.INFORM,), (coded.REQUEST,)
BODY_TYPES = (
    (),
    _INFORM,
    _INFORM,
    _REQUEST,
    _REQUEST,
    (coded.CONFIRM,),
    _INFORM + _REQUEST,
    (coded.DENY,),
)

MOVES = {
    "null": ((), BARE),
    "hello": ((coded.HELLO,), BARE),
    "ack": ((coded.ACK,), BARE),
    "thankyou": ((coded.THANKYOU,), BARE),
    "affirm": ((coded.AFFIRM,), BARE),
    "negate": ((coded.NEGATE,), BARE),
    "reqalts": ((coded.REQALTS,), BARE),
    "bye": ((coded.BYE,), BARE),
    "thankyou+bye": ((coded.THANKYOU, coded.BYE), BARE),
    "inform": ((), INFORMS),
    "aside": ((), ASIDE),
    "hello+inform": ((coded.HELLO,), INFORMS),
    "affirm+inform": ((coded.AFFIRM,), INFORMS),
    "negate+inform": ((coded.NEGATE,), INFORMS),
    "reqalts+inform": ((coded.REQALTS,), INFORMS),
    "request": ((), REQUESTS),
    "check": ((), CHECK),
    "confirm": ((), QUERY),
    # The agenda user makes none of these. New ones go last, as model files rely on the order.
    "inform+request": ((), BOTH),
    "affirm+request": ((coded.AFFIRM,), REQUESTS),
    "thankyou+request": ((coded.THANKYOU,), REQUESTS),
    "ack+inform": ((coded.ACK,), INFORMS),
    "negate+bye": ((coded.NEGATE, coded.BYE), BARE),
    "repeat": ((coded.REPEAT,), BARE),
    "restart": ((coded.RESTART,), BARE),
    "reqmore": ((coded.REQMORE,), BARE),
    "deny": ((), DENIES),
    "reqalts+deny": ((coded.REQALTS,), DENIES),
    "ack+request": ((coded.ACK,), REQUESTS),
    "reqalts+request": ((coded.REQALTS,), REQUESTS),
    "negate+reqalts": ((coded.NEGATE, coded.REQALTS), BARE),
    "thankyou+inform": ((coded.THANKYOU,), INFORMS),
}
NUMBER = {name: number for number, name in enumerate(MOVES)}
LEADS = np.array([[*lead, NONE, NONE][:2] for lead, _ in MOVES.values()])
BODIES = np.array([body for _, body in MOVES.values()])
LEAVES = np.array([coded.BYE in lead for lead, _ in MOVES.values()])
assert len(MOVES) == MOVE_COUNT


@kernel
def size_context(user: User, body: int) -> tuple[int, int, int]:
    agenda = pending(user) if body == REQUESTS else _question(user) | _to_state(user)
    return int(body == REQUESTS), min(size(agenda), MOST), user.prompt


@kernel
def speak(
    user: User, sizes: Array, tilt: Array, index: Index, move: int, stream: Stream, said: CodedTurn
) -> None:
    """Asked to repeat, a user who makes the same kind of move says just what they said before."""
    said.length = 0
    for lead in range(2):
        if LEADS[move, lead] != NONE:
            add_act(said, LEADS[move, lead], NONE, NONE)
    body = BODIES[move]
    if body in (CHECK, QUERY):
        slot = member(unverified(user) or 1, uniform(stream))
        kind = coded.REQUEST if body == CHECK else coded.CONFIRM
        add_act(said, kind, slot, NONE if body == CHECK else user.wants[slot])
    elif body == DENIES:
        _deny(user, index, stream, said)
    elif body != BARE:
        context = size_context(user, body)
        again = (user.requests if body == REQUESTS else user.informs) * (user.prompt == PARDON)
        count, used = size(again) or 1 + draw_tilted(stream, sizes[context], tilt[context[0]]), 0
        for _ in range(min(count, MOST - (body == BOTH))):
            if again:
                choices = again & ~used
            elif body == REQUESTS:
                choices = _next_request(user, index, used)
            else:
                choices = _next_inform(user, body, used)
            if choices:
                slot = member(choices, uniform(stream))
                kind = coded.REQUEST if body == REQUESTS else coded.INFORM
                add_act(said, kind, slot, NONE if body == REQUESTS else user.wants[slot])
                used |= 1 << slot
        if body == BOTH:
            choices = _next_request(user, index, 0)
            add_act(said, coded.REQUEST, member(choices & ~used or choices, uniform(stream)), NONE)


@kernel
def _deny(user: User, index: Index, stream: Stream, said: CodedTurn) -> None:
    """What is wrong with the offer, or the offer itself; or else some unwanted value."""
    slot = member(user.violated or 1 << index.constraints, uniform(stream))
    value = NONE if user.offer == NONE else index.cells[user.offer, slot]
    if value == NONE:
        slot = member(user.mistaken or user.cared or 1, uniform(stream))
        first, last = index.first_value[slot], index.first_value[slot + 1] - 1
        value = last if user.wants[slot] == first else first
    add_act(said, coded.DENY, slot, value)


@kernel
def _question(user: User) -> int:
    return 0 if user.asked == NONE else 1 << user.asked


@kernel
def _to_state(user: User) -> int:
    return user.mistaken | user.violated | user.cared & ~user.said


@kernel
def _next_inform(user: User, body: int, used: int) -> int:
    """The slots on top of the agenda. With nothing left on it, a user restates a constraint."""
    question = _question(user)
    free = ~used & ~question if body == ASIDE else ~used
    for slots in (
        question,
        user.mistaken,
        user.violated,
        _to_state(user),
        unverified(user),
        user.cared,
    ):
        if slots & free:
            return slots & free
    return 0 if used else question or 1


@kernel
def _next_request(user: User, index: Index, used: int) -> int:
    """An ignored question comes first. With none left, a user asks one out of interest."""
    everything = (1 << index.slots) - 1 & ~(1 << index.constraints)
    for slots in (user.requests & pending(user), pending(user)):
        if slots & ~used:
            return slots & ~used
    return 0 if used else everything & ~user.told & ~user.cared or everything


@kernel
def as_choice(user: User, turn: CodedTurn) -> None:
    """To a list that holds what the user is after, the move "yes" is to choose that."""
    for n in range(turn.length if user.choice != NONE else 0):
        if turn.acts[n].type == coded.AFFIRM:
            turn.acts[n].type, turn.acts[n].value = coded.CHOOSE, user.choice
