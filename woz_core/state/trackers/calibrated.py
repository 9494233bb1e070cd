"""The focus tracker, with each change of belief corrected by its context.

A score alone does not say whether a value was really said. One that answers the question, or that
was heard before, is more credible than one that comes unasked and leaves no match. So after the
focus rule, a logistic regression gives each value in play the chance that it is the user's goal:

    logit p'(v) = weights[kind of evidence] . features(v)

The slot's other values share what is left. With no weights, this is `focus-deny`.
"""

import math
from typing import Annotated

import numpy as np

from woz_core.compiled import Array, Int, Record, Records, entry, kernel, shaped
from woz_core.compiled.bits import has
from woz_core.state import coded
from woz_core.state.belief import CANDIDATES, CLEAR, PLAUSIBLE, Belief, chance_of, place
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import SEARCHABLE, Index, holds, search
from woz_core.state.trackers.evidence import Evidence, gather
from woz_core.state.trackers.focus import deny, focus
from woz_core.state.trackers.intentions import close_turn, open_turn

# The kinds of evidence: a first value for the slot, a rival to the one held, the same again, a
# denial, and no objection to a value that the system has just named.
FIRST, RIVAL, AGAIN, DENIED, UNCHALLENGED = range(5)
KINDS = UNCHALLENGED + 1
# The value's features, and then those that the whole turn shares.
FOCUS, BIAS, SCORE, BEFORE, RIVAL_BEFORE, ASKED, NAMED, CARE, IS_ANY, IS_NAME, EMPTIES = range(11)
OTHER_ASKED, HAS_OFFER, REFUSED, STRAY_YES, OBJECTS, MOVES_ON, INFORMS = range(11, 18)
FEATURES = INFORMS + 1
assert FEATURES % 3 == 0
WEIGHTS = KINDS * FEATURES
ROWS = 8  # values corrected in one turn, at most
FAINTEST = 0.05  # the score under which a mention is left as it is
CERTAIN = 0.999
MOST_CHANGE = 1.5  # the log-odds by which context may overrule what was heard
HEEDED = 0.5  # that a clearly heard value keeps, whatever speaks against it
_OBJECTING = 1 << coded.NEGATE | 1 << coded.DENY | 1 << coded.REQALTS
_MOVING_ON = 1 << coded.REQUEST | 1 << coded.BYE


class Row(Record):
    kind: Int
    slot: Int
    value: Int
    features: Annotated[Array, shaped(np.float32, FEATURES)]


class Rows(Record):
    """The values that were in play in the last turn. The regression is fitted to these."""

    count: Int
    rows: Annotated[Records[Row], shaped(Row, ROWS)]


@kernel
def _logit(p: float) -> float:
    p = min(max(p, 1 - CERTAIN), CERTAIN)
    return math.log(p / (1 - p))


@kernel
def _system_slots(belief: Belief, index: Index) -> tuple[int, int]:
    """The slots that the system asked about, and those whose likeliest value it named."""
    asked = named = 0
    for n in range(belief.system.length):
        act = belief.system.acts[n]
        if 0 <= act.slot < index.constraints:
            top = belief.values[act.slot, 0]
            describes = act.type == coded.INFORM and top >= 0 and belief.offer != NONE
            names = holds(index, belief.offer, top) if describes else act.value == top != NONE
            named |= names << act.slot
            asked |= (act.type in (coded.REQUEST, coded.EXPL_CONF, coded.SELECT)) << act.slot
    return asked, named


@kernel
def _add_row(
    memory: Rows, belief: Belief, slot: int, value: int, told: float, denied: float
) -> None:
    row, before = memory.rows[memory.count], chance_of(belief, slot, value)
    memory.count += 1
    rival = belief.p[slot, int(belief.values[slot, 0] == value)]
    row.slot, row.value = slot, value
    if told == denied == 0:
        row.kind = UNCHALLENGED
    elif denied > told:
        row.kind = DENIED
    else:
        row.kind = AGAIN if before >= PLAUSIBLE else RIVAL if rival >= PLAUSIBLE else FIRST
    row.features[SCORE] = max(told, denied)
    row.features[BEFORE], row.features[RIVAL_BEFORE] = math.sqrt(before), rival


@kernel
def _collect(memory: Rows, belief: Belief, index: Index, evidence: Evidence, named: int) -> None:
    """List the values in play, with what was believed before this turn."""
    memory.count = 0
    for n in range(evidence.count - 1, -1, -1):  # those of the best hypothesis come last
        mention = evidence.mentions[n]
        if memory.count < ROWS and FAINTEST <= max(mention.told, mention.denied) < CERTAIN:
            _add_row(memory, belief, mention.slot, mention.value, mention.told, mention.denied)
    for slot in range(index.constraints):
        silent = has(named & ~evidence.touched, slot)
        if silent and memory.count < ROWS and belief.p[slot, 0] < 0.99:
            _add_row(memory, belief, slot, belief.values[slot, 0], 0.0, 0.0)


@kernel
def _empties(belief: Belief, index: Index, slot: int, value: int) -> bool:
    """Whether nothing has this value together with the likeliest ones of the other slots."""
    for other in range(index.constraints):
        belief.wish[other] = belief.values[other, 0] if belief.p[other, 0] >= PLAUSIBLE else NONE
    belief.wish[index.constraints], belief.wish[SEARCHABLE], belief.wish[slot] = NONE, NONE, value
    return search(index, belief.wish, belief.probe) == 0


@kernel
def _describe(
    memory: Rows, belief: Belief, index: Index, evidence: Evidence, asked: int, named: int
) -> None:
    """Fill in the remaining features, once the focus rule has run."""
    heard, types = belief.heard, 0
    yes = objects = moves_on = informs = 0.0
    for n in range(heard.length):
        types |= 1 << heard.acts[n].type
        if n + 1 == heard.length or heard.acts[n + 1].hypothesis != heard.acts[n].hypothesis:
            yes += heard.acts[n].score * has(types, coded.AFFIRM)
            objects += heard.acts[n].score * (types & _OBJECTING != 0)
            moves_on += heard.acts[n].score * (types & _MOVING_ON != 0)
            types = 0
    for n in range(evidence.count):
        informs += evidence.mentions[n].told
    for n in range(memory.count):
        row = memory.rows[n]
        own, slot, value = row.features, row.slot, row.value
        own[BIAS], own[ASKED], own[NAMED] = 1.0, has(asked, slot), has(named, slot)
        own[CARE], own[IS_NAME] = belief.care[slot], slot == index.constraints
        own[IS_ANY] = value == ANY
        own[EMPTIES] = value >= 0 and row.kind <= RIVAL and _empties(belief, index, slot, value)
        own[OTHER_ASKED], own[HAS_OFFER] = asked & ~(1 << slot) != 0, belief.offer_fits
        own[REFUSED] = belief.refused
        own[STRAY_YES], own[OBJECTS] = yes * (evidence.slot == NONE), objects
        own[MOVES_ON], own[INFORMS] = moves_on, min(2.0, informs)


@kernel
def _correct(belief: Belief, row: Row, weights: Array) -> None:
    slot, focused = row.slot, chance_of(belief, row.slot, row.value)
    row.features[FOCUS] = _logit(focused)
    if len(weights) != WEIGHTS or not 0 < focused < CERTAIN:
        return
    logit, own, features = 0.0, weights[row.kind * FEATURES :], row.features
    for n in range(0, FEATURES, 3):  # three at a time, so that fewer additions wait for the last
        logit += own[n] * features[n] + own[n + 1] * features[n + 1] + own[n + 2] * features[n + 2]
    logit = max(logit, row.features[FOCUS] - MOST_CHANGE)
    if row.kind not in (AGAIN, UNCHALLENGED):
        logit = min(logit, row.features[FOCUS] + MOST_CHANGE)
    p = min(CERTAIN, 1 / (1 + math.exp(-max(-30.0, logit))))
    if row.features[SCORE] >= CLEAR:
        p = min(p, focused) if row.kind == DENIED else max(p, HEEDED)
    for rank in range(CANDIDATES):
        belief.p[slot, rank] *= (1 - p) / (1 - focused)
    place(belief, slot, row.value, p)


@entry
def track(
    beliefs: Records[Belief],
    memories: Records[Rows],
    evidence: Evidence,
    index: Index,
    weights: Array,
) -> None:
    for lane in range(len(beliefs)):
        belief, memory = beliefs[lane], memories[lane]
        if open_turn(belief, index, evidence):
            gather(evidence, index, belief.heard)
            asked, named = _system_slots(belief, index)
            _collect(memory, belief, index, evidence, named)
            deny(belief, evidence)
            focus(belief, evidence)
            if memory.count:
                _describe(memory, belief, index, evidence, asked, named)
            for n in range(memory.count - 1, -1, -1):  # the best hypothesis has the last word
                _correct(belief, memory.rows[n], weights)
            close_turn(belief, index, evidence)
