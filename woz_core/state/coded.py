"""Acts as integers, for compiled code.

A slot is its place in `Domain.slots`. A value is its place among all searchable values, except in
`offer`, `list`, `show` and the `canthelp.exception` of a name, where it is the entity's row, and in
`choose`, where it is a place in the list, counted from 0.
"""

from typing import Annotated

import numpy as np

from woz_core.acts import SYSTEM_ACTS, USER_ACTS
from woz_core.compiled import Float, Int, Record, Records, kernel, shaped
from woz_core.limits import MAX_ACTS

NONE = -1
ANY = -2  # dontcare

TYPES = tuple(USER_ACTS.takes | SYSTEM_ACTS.takes)
INFORM = TYPES.index("inform")
REQUEST = TYPES.index("request")
CONFIRM = TYPES.index("confirm")
DENY = TYPES.index("deny")
AFFIRM = TYPES.index("affirm")
NEGATE = TYPES.index("negate")
REQALTS = TYPES.index("reqalts")
REQMORE = TYPES.index("reqmore")
ACK = TYPES.index("ack")
HELLO = TYPES.index("hello")
THANKYOU = TYPES.index("thankyou")
BYE = TYPES.index("bye")
REPEAT = TYPES.index("repeat")
RESTART = TYPES.index("restart")
WELCOME = TYPES.index("welcomemsg")
OFFER = TYPES.index("offer")
EXPL_CONF = TYPES.index("expl-conf")
IMPL_CONF = TYPES.index("impl-conf")
SELECT = TYPES.index("select")
CANTHELP = TYPES.index("canthelp")
EXCEPTION = TYPES.index("canthelp.exception")
CONFIRM_DOMAIN = TYPES.index("confirm-domain")
CHOOSE = TYPES.index("choose")
MATCHING = TYPES.index("matching")
LIST = TYPES.index("list")
SHOW = TYPES.index("show")


class CodedAct(Record):
    type: Annotated[int, np.int16]
    slot: Annotated[int, np.int16]
    value: Annotated[int, np.int32]
    hypothesis: Annotated[int, np.int32]
    score: Float


class CodedTurn(Record):
    """One side's acts. In an n-best list, each carries its hypothesis's number and score."""

    length: Int
    acts: Annotated[Records[CodedAct], shaped(CodedAct, MAX_ACTS)]


@kernel
def add_act(turn: CodedTurn, kind: int, slot: int, value: int) -> CodedAct:
    act = turn.acts[turn.length]
    turn.length += 1
    act.type, act.slot, act.value = kind, slot, value
    act.hypothesis, act.score = 0, 1.0
    return act


@kernel
def act_number(act: CodedAct) -> int:
    """A positive hash of an act. Added up, these tell one set of acts from another."""
    key = ((act.value + 3) * 64 + act.slot + 1) * 64 + act.type
    scrambled = (key * 0x2545F491 >> 7) & 0xFFFFFFF
    return int((scrambled * scrambled >> 8) + 1)
