"""The `slots` summary: a belief as binary features, with a mask over the summary actions.

The features are one block about the whole dialogue, then one block for each constraint slot. Every
block is a row of one-hot groups, and a group may cross several properties, because a linear policy
sees no interaction that it is not given.
"""

from collections.abc import Sequence
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from woz_core.compiled import Array, Records, kernel
from woz_core.compiled.bits import size
from woz_core.state.actions import GLOBAL_KINDS, SLOT_KINDS, action_names, allow, top_request
from woz_core.state.belief import MANY, PLAUSIBLE, Belief
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import Index

NAME = "slots"

_PHASES = ("searching", "no match", "refused", "offered", "offer outdated")
SEARCHING, NO_MATCH, REFUSED, OFFERED, OUTDATED = range(5)
_SURE = (0.5, 0.7, 0.85, 0.95)  # bins for the least sure value in the query
_HEARD = (0.05, 0.3, 0.6)  # bins for an act heard in the last turn
_TOP = (0.01, 0.1, PLAUSIBLE, 0.5, 0.7, 0.85, 0.95)
_SECOND = (0.05, 0.2)
_TURNS = (3, 7, 13, 20)


def _bins(what: str, edges: Sequence[float]) -> list[str]:
    return [f"{what} < {edges[0]}", *(f"{what} >= {edge}" for edge in edges)]


def _group(*factors: Sequence[str]) -> list[str]:
    return [", ".join(levels) for levels in product(*factors)]


_GLOBAL_GROUPS = (
    _group(_PHASES, _bins("least sure value", _SURE)),
    _group(
        ["no fitting offer", "fitting offer"], _bins("values", (1, 2, 3)), _bins("open slots", (1,))
    ),
    _bins("matches", (1, 2, MANY)),
    _group(_bins("request", _HEARD), ["one value and open slots", "narrowed down"]),
    _bins("reqalts about a fitting offer", _HEARD),
    _bins("bye", _HEARD),
    _bins("silence", _HEARD[1:]),
    _group(["no fitting offer", "fitting offer"], _bins("inform", (0.5,))),
    [f"after {kind}" for kind in (*SLOT_KINDS, *GLOBAL_KINDS, "welcome")],
    _bins("move repeated", (1, 2)),
    _bins("answers given", (1, 2)),
    _bins("turn", _TURNS),
)
_SLOT_GROUPS = (
    _bins("top", _TOP),
    _bins("second", _SECOND),
    _bins("questions", (1, 2)),
    ["just asked", "least sure", "dontcare"],
)
_GLOBAL_AT = (0, *accumulate(map(len, _GLOBAL_GROUPS)))
_SLOT_AT = (0, *accumulate(map(len, _SLOT_GROUPS)))


class Layout(NamedTuple):
    """How features and actions divide among the slots, so that a learner can share weights."""

    slots: int
    global_features: int
    slot_features: int
    slot_kinds: int
    global_kinds: int

    @property
    def features(self) -> int:
        return self.global_features + self.slots * self.slot_features

    @property
    def actions(self) -> int:
        return self.slots * self.slot_kinds + self.global_kinds


class Observation(NamedTuple):
    """All that a policy may see, with one row for each lane."""

    beliefs: Records[Belief]
    features: Array
    mask: Array


def blank(beliefs: Records[Belief], index: Index) -> Observation:
    shape, lanes = layout(index.constraints), len(beliefs)
    features = np.zeros((lanes, shape.features), np.float32)
    return Observation(beliefs, features, np.zeros((lanes, shape.actions), bool))


def layout(slots: int) -> Layout:
    return Layout(slots, _GLOBAL_AT[-1], _SLOT_AT[-1] + slots, len(SLOT_KINDS), len(GLOBAL_KINDS))


def names(constraints: Sequence[str]) -> dict[str, list[str]]:
    """What each feature and action is called, as a policy file records them."""
    own = [name for group in _SLOT_GROUPS for name in group]
    own += [f"open and is {slot}" for slot in constraints]
    features = [name for group in _GLOBAL_GROUPS for name in group]
    features += [f"{slot}: {name}" for slot in constraints for name in own]
    return {"features": features, "actions": action_names(constraints)}


@kernel
def _bin(value: float, edges: tuple[float, ...]) -> int:
    level = 0
    for edge in edges:
        level += value >= edge
    return level


@kernel
def summarise(belief: Belief, index: Index, features: Array, mask: Array) -> None:
    features[:] = 0.0
    slots = index.constraints
    values, open_slots, weakest, sure = 0, 0, NONE, 1.0
    for slot in range(slots):
        open_slots += belief.query[slot] == NONE
        if belief.query[slot] >= 0:
            values += 1
            if belief.p[slot, 0] <= sure:
                weakest, sure = slot, belief.p[slot, 0]
    _global_block(belief, index, values, open_slots, sure, features)
    for slot in range(slots):
        at, top = _GLOBAL_AT[-1] + slot * (_SLOT_AT[-1] + slots), belief.p[slot, 0]
        features[at + _SLOT_AT[0] + _bin(top, _TOP)] = 1.0
        features[at + _SLOT_AT[1] + _bin(belief.p[slot, 1], _SECOND)] = 1.0
        features[at + _SLOT_AT[2] + min(belief.questions[slot], 2)] = 1.0
        features[at + _SLOT_AT[3]] = belief.move_slot == slot
        features[at + _SLOT_AT[3] + 1] = weakest == slot
        features[at + _SLOT_AT[3] + 2] = belief.query[slot] == ANY
        features[at + _SLOT_AT[4] + slot] = belief.query[slot] == NONE
    allow(belief, index, mask)


@kernel
def _global_block(
    belief: Belief, index: Index, values: int, open_slots: int, sure: float, features: Array
) -> None:
    offered = int(belief.offer_fits)
    phase = SEARCHING if belief.offer == NONE else OUTDATED
    if offered:
        phase = OFFERED
    elif belief.matches == 0:
        phase = REFUSED if belief.refused else NO_MATCH
    answers = size(belief.told >> index.constraints)
    levels = (
        phase * (len(_SURE) + 1) + _bin(sure, _SURE),
        (offered * 4 + min(values, 3)) * 2 + min(open_slots, 1),
        min(belief.matches, 2) + (belief.matches >= MANY),
        _bin(top_request(belief, index), _HEARD) * 2 + (values >= 2 or open_slots == 0),
        _bin(belief.reqalts * offered, _HEARD),
        _bin(belief.bye, _HEARD),
        max(0, _bin(belief.silent, _HEARD) - 1),
        offered * 2 + (belief.informed >= 0.5),
        belief.move + 0,
        min(belief.repeats, 2),
        min(answers, 2),
        _bin(belief.turn, _TURNS),
    )
    for group in range(len(levels)):
        features[_GLOBAL_AT[group] + levels[group]] = 1.0
