"""The `slots` summary: a belief as binary features, with a mask over the summary actions.

The features are one block about the whole dialogue, then one block for each constraint slot. Every
block is a row of one-hot groups, and a group may cross several properties, because a linear policy
sees no interaction that it is not given.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.compiled.bits import size
from woz_core.state.belief import MANY, OFFER, PLAUSIBLE, Belief, top_request
from woz_core.state.coded import ANY, NONE
from woz_core.state.doubts import weakest
from woz_core.state.index import Index
from woz_core.state.masks import allow
from woz_core.state.summaries.shape import (
    Layout,
    Shape,
    Table,
    bins,
    crossed,
    level_of,
    one_hot,
    per_slot,
)

SLOT_KINDS = {"request": 0, "confirm": 1, "select": 2}
GLOBAL_KINDS = ("offer", "alternative", "answer", "reqmore", "repeat", "bye")
TABLED_SLOTS = 4  # with more, a table of its states is too large to fill

_PHASES = ("searching", "no match", "refused", "offered", "offer outdated")
SEARCHING, NO_MATCH, REFUSED, OFFERED, OUTDATED = range(5)
_SURE = (0.5, 0.7, 0.85, 0.95)  # bins for the least sure value in the query
_HEARD = (0.05, 0.3, 0.6)  # bins for an act heard in the last turn
_TOP = (0.01, 0.1, PLAUSIBLE, 0.5, 0.7, 0.85, 0.95)
_SECOND = (0.05, 0.2)
_TURNS = (3, 7, 13, 20)


_GLOBAL_GROUPS = (
    crossed(_PHASES, bins("least sure value", _SURE)),
    crossed(
        ["no fitting offer", "fitting offer"], bins("values", (1, 2, 3)), bins("open slots", (1,))
    ),
    bins("matches", (1, 2, MANY)),
    crossed(bins("request", _HEARD), ["one value and open slots", "narrowed down"]),
    bins("reqalts about a fitting offer", _HEARD),
    bins("bye", _HEARD),
    bins("silence", _HEARD[1:]),
    crossed(["no fitting offer", "fitting offer"], bins("inform", (0.5,))),
    [f"after {kind}" for kind in (*SLOT_KINDS, *GLOBAL_KINDS, "welcome")],
    bins("move repeated", (1, 2)),
    bins("answers given", (1, 2)),
    bins("turn", _TURNS),
)
_SLOT_GROUPS = (
    bins("top", _TOP),
    bins("second", _SECOND),
    bins("questions", (1, 2)),
    ["just asked", "least sure", "dontcare"],
)
_GLOBAL_AT = (0, *accumulate(map(len, _GLOBAL_GROUPS)))
_SLOT_AT = (0, *accumulate(map(len, _SLOT_GROUPS)))


def shape(constraints: Sequence[str]) -> Shape:
    own = [name for group in _SLOT_GROUPS for name in group]
    own += [f"open and is {slot}" for slot in constraints]
    features = [name for group in _GLOBAL_GROUPS for name in group]
    layout = Layout(len(constraints), len(features), len(own), len(SLOT_KINDS), len(GLOBAL_KINDS))
    features += [f"{slot}: {name}" for slot in constraints for name in own]
    actions = per_slot(SLOT_KINDS, constraints)
    actions |= {name: (OFFER + n, NONE) for n, name in enumerate(GLOBAL_KINDS)}
    return Shape(layout, features, actions, _table(layout))


def extended(
    constraints: Sequence[str], first: Sequence[str], kinds: Mapping[str, int], open_as: str
) -> Shape:
    """This shape with global features before its own, more actions after them, and no table.

    `open_as` names what the extending summary writes in each slot's open column.
    """
    layout, features, actions, _ = shape(constraints)
    layout = layout._replace(
        global_features=layout.global_features + len(first),
        global_kinds=layout.global_kinds + len(kinds),
    )
    features = [name.replace(": open and is", f": {open_as}") for name in features]
    actions |= {name: (kind, NONE) for name, kind in kinds.items()}
    return Shape(layout, [*first, *features], actions, None)


def coarse(first: int = 0) -> list[list[tuple[int, float, int]]]:
    """For a table: the phase and the wishes heard, where the features start at `first`."""
    phases = [phase for phase in range(len(_PHASES)) for _ in range(len(_SURE) + 1)]
    levels = {0: phases, 3: [0, 0, 1, 1, 2, 2, 2, 2], 4: [0, 1, 1, 1], 5: [0, 0, 1, 1]}
    return [one_hot(first + _GLOBAL_AT[group], own) for group, own in levels.items()]


def _table(layout: Layout) -> Table | None:
    """With whether several match, and each slot as empty, doubtful, likely or sure."""
    if layout.slots > TABLED_SLOTS:
        return None
    blocks = range(layout.global_features, layout.features, layout.slot_features)
    each_slot = (one_hot(block, [0, 0, 0, 1, 1, 2, 2, 3]) for block in blocks)
    return Table.of([*coarse(), one_hot(_GLOBAL_AT[2], [0, 0, 1, 1]), *each_slot])


@kernel
def action_number(index: Index, kind: int, slot: int) -> int:
    slots = index.constraints
    return kind * slots + slot if kind < OFFER else OFFER * slots + kind - OFFER


@kernel
def open_column(index: Index, slot: int) -> int:
    """Where "open and is this slot" stands."""
    return _GLOBAL_AT[-1] + slot * (_SLOT_AT[-1] + index.constraints) + _SLOT_AT[4] + slot


@entry
def summarise(
    beliefs: Records[Belief], features: Array, mask: Array, index: Index, actions: Array
) -> None:
    features[:] = 0.0
    for lane in range(len(beliefs)):
        if not beliefs[lane].idle:
            write_features(beliefs[lane], index, features[lane])
            allow(beliefs[lane], index, actions, mask[lane])


@kernel
def write_features(belief: Belief, index: Index, features: Array) -> None:
    slots = index.constraints
    least, sure = weakest(belief, index)
    values = open_slots = 0
    for slot in range(slots):
        open_slots += belief.query[slot] == NONE
        values += belief.query[slot] >= 0
    _global_block(belief, index, values, open_slots, sure, features)
    for slot in range(slots):
        at, top = _GLOBAL_AT[-1] + slot * (_SLOT_AT[-1] + slots), belief.p[slot, 0]
        features[at + _SLOT_AT[0] + level_of(top, _TOP)] = 1.0
        features[at + _SLOT_AT[1] + level_of(belief.p[slot, 1], _SECOND)] = 1.0
        features[at + _SLOT_AT[2] + min(belief.questions[slot], 2)] = 1.0
        features[at + _SLOT_AT[3]] = belief.move_slot == slot
        features[at + _SLOT_AT[3] + 1] = least == slot
        features[at + _SLOT_AT[3] + 2] = belief.query[slot] == ANY
        features[open_column(index, slot)] = belief.query[slot] == NONE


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
        phase * (len(_SURE) + 1) + level_of(sure, _SURE),
        (offered * 4 + min(values, 3)) * 2 + min(open_slots, 1),
        min(belief.matches, 2) + (belief.matches >= MANY),
        level_of(top_request(belief, index), _HEARD) * 2 + (values >= 2 or open_slots == 0),
        level_of(belief.reqalts * offered, _HEARD),
        level_of(belief.bye, _HEARD),
        max(0, level_of(belief.silent, _HEARD) - 1),
        offered * 2 + (belief.informed >= 0.5),
        belief.move + 0,
        min(belief.repeats, 2),
        min(answers, 2),
        level_of(belief.turn, _TURNS),
    )
    for group in range(len(levels)):
        features[_GLOBAL_AT[group] + levels[group]] = 1.0
