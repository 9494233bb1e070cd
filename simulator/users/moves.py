"""A user's turn: a move drawn from the model's tables, filled in from the agenda.

A move fixes the turn's act types. Its slots come off the agenda in order: the one that the system
asked about, those it got wrong, those not yet said, and those that an offer left open.
"""

from typing import NamedTuple

import numpy as np

from simulator.chance import Stream, draw, member, uniform
from simulator.users import state
from simulator.users.state import MOST, NEEDS, PROMPTS, User, context, pending, unverified
from woz_core.compiled import Array, kernel
from woz_core.compiled.bits import size
from woz_core.state import coded
from woz_core.state.coded import NONE, CodedTurn, add_act
from woz_core.state.index import Index

# What follows a move's leading acts. An aside informs without answering the question, and a check
# or a query asks about a constraint that the offer left open.
BARE, INFORMS, ASIDE, REQUESTS, CHECK, QUERY = range(6)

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
}
NUMBER = {name: number for number, name in enumerate(MOVES)}
LEADS = np.array([[*lead, NONE, NONE][:2] for lead, _ in MOVES.values()])
BODIES = np.array([body for _, body in MOVES.values()])
GIVING_UP = NUMBER["bye"]
PATIENCE = 10  # setbacks are counted up to here

MOVE_SHAPE = (len(PROMPTS), len(NEEDS), MOST, MOST, state.OTHER + 1, 2, len(MOVES))
SIZE_SHAPE = (2, MOST + 1, len(PROMPTS), MOST)


class UserModel(NamedTuple):
    move: Array  # [*context, move]
    size: Array  # [informs or requests, slots on the agenda, prompt, slots in the turn - 1]
    give_up: Array  # [1, setbacks - 1, no or yes]: asked after each setback


@kernel
def size_context(user: User, body: int) -> tuple[int, int, int]:
    agenda = pending(user) if body == REQUESTS else _question(user) | _to_state(user)
    return int(body == REQUESTS), min(size(agenda), MOST), user.prompt


@kernel
def may_give_up(user: User) -> bool:
    return user.setback and state.need(user) < state.DONE


@kernel
def patience_context(user: User) -> tuple[int, int]:
    return 0, min(user.setbacks, PATIENCE) - 1


@kernel
def gives_up(user: User, model: UserModel, stream: Stream) -> bool:
    return may_give_up(user) and draw(stream, model.give_up[patience_context(user)]) == 1


@kernel
def choose_move(user: User, model: UserModel, stream: Stream) -> int:
    return draw(stream, model.move[context(user)])


@kernel
def speak(
    user: User, model: UserModel, index: Index, move: int, stream: Stream, said: CodedTurn
) -> None:
    said.length = 0
    for lead in range(2):
        if LEADS[move, lead] != NONE:
            add_act(said, LEADS[move, lead], NONE, NONE)
    body = BODIES[move]
    if body in (CHECK, QUERY):
        slot = member(unverified(user) or 1, uniform(stream))
        kind = coded.REQUEST if body == CHECK else coded.CONFIRM
        add_act(said, kind, slot, NONE if body == CHECK else user.wants[slot])
    elif body != BARE:
        count, used = 1 + draw(stream, model.size[size_context(user, body)]), 0
        for _ in range(count):
            if body == REQUESTS:
                choices = _next_request(user, index, used)
            else:
                choices = _next_inform(user, body, used)
            if choices:
                slot = member(choices, uniform(stream))
                kind = coded.REQUEST if body == REQUESTS else coded.INFORM
                add_act(said, kind, slot, NONE if body == REQUESTS else user.wants[slot])
                used |= 1 << slot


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
