"""What has been said for and against each candidate value, in terms that fit any value or slot."""

import math
from typing import Annotated

import numpy as np

from woz_core.compiled import Array, Int, Record, kernel, shaped
from woz_core.state import coded
from woz_core.state.belief import ALTERNATIVE, OFFER, Belief, chance_of, unmentioned
from woz_core.state.coded import ANY, NONE, CodedTurn
from woz_core.state.index import SEARCHABLE, Index, holds
from woz_core.state.trackers.evidence import Evidence, gather

ROWS = 10  # for each slot: "no value" first, and then the candidates
HIDDEN = 24
_OFFERS = (OFFER, ALTERNATIVE)

# A row's features. The first ten come twice: from the n-best list, and from the words.
TOLD, DENIED, SLOT_TOLD, OTHERS_TOLD, FOCUS, RIVAL, BEST, SUM, TRACE, BEST_TRACE = range(10)
SOURCE = BEST_TRACE + 1
# What the system just did about the value, and about its slot.
CHECKED, REFUSED, ASKED, SLOT_CHECKED, SLOT_REFUSED, DESCRIBED = range(20, 26)
WAS_ASKED, WAS_DESCRIBED = range(26, 28)
# What all rows share: the turn, and on average how well this speaker is heard.
REJECTS, MOVES_ON, HAS_OFFER, EARLY, WORDS_SURE, CLARITY, WORDS_CLARITY, DISCORD = range(28, 36)
# The value's past, and its kind.
WAS_CHECKED, WAS_REFUSED, ON_OFFER, RECENCY, BELIEVED, BELIEVED_RIVAL = range(36, 42)
IS_NONE, IS_ANY, IS_NAME, IS_HELD, SHARE = range(42, 47)
FEATURES = SHARE + 1


class History(Record):
    turns: Int  # since the start, or a restart
    counts: Annotated[Array, shaped(Int, SEARCHABLE)]  # of rows in use
    values: Annotated[Array, shaped(Int, SEARCHABLE, ROWS)]
    features: Annotated[Array, shaped(np.float32, SEARCHABLE, ROWS, FEATURES)]
    hidden: Annotated[Array, shaped(np.float32, HIDDEN)]  # scratch space for the network
    chances: Annotated[Array, shaped(np.float64, ROWS)]
    words: CodedTurn  # an understander's reading of the turn, which only a corpus has


@kernel
def _open_row(history: History, index: Index, slot: int, row: int, value: int) -> None:
    features = history.features[slot, row]
    for feature in range(FEATURES):
        features[feature] = 0.0
    history.values[slot, row] = value
    features[IS_NONE], features[IS_ANY] = value == NONE, value == ANY
    features[IS_NAME] = slot == index.constraints
    if 0 <= value < len(index.start) - 1:
        features[IS_HELD] = index.start[value + 1] > index.start[value]
    features[SHARE] = 1 / math.sqrt(1 + index.first_value[slot + 1] - index.first_value[slot])
    features[FOCUS] = features[SOURCE + FOCUS] = value == NONE


@kernel
def _row(history: History, index: Index, slot: int, value: int) -> int:
    """A new value takes a free row, or else that of the least likely one."""
    least, lowest = 1, 9.0
    for row in range(1, history.counts[slot]):
        if history.values[slot, row] == value:
            return row
        own = history.features[slot, row]
        weight = own[FOCUS] + own[SOURCE + FOCUS] + own[TOLD] + own[SOURCE + TOLD] + own[CHECKED]
        if weight < lowest:
            least, lowest = row, weight
    if history.counts[slot] < ROWS:
        least = history.counts[slot]
        history.counts[slot] += 1
    _open_row(history, index, slot, least, value)
    return least


@kernel
def _begin(history: History, belief: Belief, index: Index) -> None:
    for slot in range(index.constraints + 1):
        if belief.blank:
            history.counts[slot] = 1
            _open_row(history, index, slot, 0, NONE)
        for row in range(history.counts[slot]):
            own = history.features[slot, row]
            own[TOLD] = own[DENIED] = own[SOURCE + TOLD] = own[SOURCE + DENIED] = 0.0
            for feature in range(CHECKED, WAS_ASKED):
                own[feature] = 0.0


@kernel
def _take_system(history: History, system: CodedTurn, index: Index) -> None:
    """What concerns a whole slot goes to its first row, and is copied to the others later."""
    for n in range(system.length):
        act = system.acts[n]
        if not 0 <= act.slot <= index.constraints:
            continue
        whole, refuses = history.features[act.slot, 0], act.type == coded.CANTHELP
        whole[DESCRIBED] = max(whole[DESCRIBED], act.type == coded.INFORM)
        checks = act.type in (coded.EXPL_CONF, coded.IMPL_CONF, coded.SELECT)
        if act.type == coded.REQUEST or ((checks or refuses) and act.value != NONE):
            value = ANY if act.type == coded.REQUEST else int(act.value)
            own = history.features[act.slot, _row(history, index, act.slot, value)]
            own[CHECKED], own[REFUSED] = checks, refuses
            whole[ASKED if act.type == coded.REQUEST else SLOT_CHECKED + refuses] = 1.0


@kernel
def _take_evidence(history: History, index: Index, evidence: Evidence, source: int) -> None:
    for n in range(evidence.count):
        mention = evidence.mentions[n]
        own = history.features[mention.slot, _row(history, index, mention.slot, mention.value)]
        own[source + TOLD], own[source + DENIED] = min(1.0, mention.told), mention.denied


@kernel
def _accumulate(history: History, index: Index, source: int) -> None:
    everything = 0.0
    for slot in range(index.constraints + 1):
        for row in range(history.counts[slot]):
            everything += history.features[slot, row, source + TOLD]
    for slot in range(index.constraints + 1):
        rows = history.features[slot]
        first = second = total = told = 0.0
        for row in range(history.counts[slot]):
            told = min(1.0, told + rows[row, source + TOLD])
        for row in range(history.counts[slot] - 1, -1, -1):
            own = rows[row, source:]
            focus = own[TOLD] + (1 - told) * own[FOCUS] * (1 - own[DENIED])
            own[FOCUS] = focus if row else max(0.0, 1 - total)
            own[SLOT_TOLD], own[BEST] = told, max(own[BEST], own[TOLD])
            own[SUM] += own[TOLD] * (1 - own[SUM] / 3) / 2
            total += focus
            first, second = max(first, own[FOCUS]), max(second, min(first, own[FOCUS]))
        for row in range(history.counts[slot]):
            own = rows[row, source:]
            own[RIVAL] = second if own[FOCUS] >= first else first
            own[TRACE] = own[TOLD] ** 0.25  # tells a faint mention from none
            own[BEST_TRACE], own[OTHERS_TOLD] = own[BEST] ** 0.25, min(1.0, everything - told)


@kernel
def _top_score(turn: CodedTurn) -> float:
    top = 0.0
    for n in range(turn.length):
        top = max(top, turn.acts[n].score)
    return top


@kernel
def _take_turn(history: History, belief: Belief, index: Index) -> None:
    """What all rows share goes to the very first."""
    rejects = moves_on = discord = 0.0
    for n in range(belief.heard.length):
        act = belief.heard.acts[n]
        rejects += act.score * (act.type == coded.REQALTS)
        moves_on += act.score * (act.type in (coded.REQUEST, coded.BYE))
    for slot in range(index.constraints + 1):
        for row in range(history.counts[slot]):
            own = history.features[slot, row]
            discord += abs(own[TOLD] - own[SOURCE + TOLD])
    history.turns = 1 if belief.blank else history.turns + 1
    shared, step = history.features[0, 0], 1 / history.turns
    shared[REJECTS], shared[MOVES_ON] = min(1.0, rejects), min(1.0, moves_on)
    shared[HAS_OFFER], shared[EARLY] = belief.offer != NONE, step
    shared[WORDS_SURE] = _top_score(history.words)
    shared[CLARITY] += step * (_top_score(belief.heard) - shared[CLARITY])
    shared[WORDS_CLARITY] += step * (shared[WORDS_SURE] - shared[WORDS_CLARITY])
    shared[DISCORD] += step * (discord - shared[DISCORD])


@kernel
def _finish(history: History, belief: Belief, index: Index, slot: int) -> None:
    whole, shared = history.features[slot, 0], history.features[0, 0]
    whole[WAS_ASKED] = max(whole[WAS_ASKED], whole[ASKED])
    whole[WAS_DESCRIBED] = max(whole[WAS_DESCRIBED], whole[DESCRIBED] * (belief.move in _OFFERS))
    for row in range(history.counts[slot]):
        own, value = history.features[slot, row], history.values[slot, row]
        for feature in range(ASKED, WAS_CHECKED):
            own[feature] = whole[feature] if feature < REJECTS else shared[feature]
        own[WAS_CHECKED] = max(own[WAS_CHECKED], own[CHECKED])
        own[WAS_REFUSED] = max(own[WAS_REFUSED], own[REFUSED])
        own[ON_OFFER] = value >= 0 and belief.offer != NONE and holds(index, belief.offer, value)
        own[RECENCY] = max(0.7 * own[RECENCY], own[TOLD], own[SOURCE + TOLD])
        own[BELIEVED] = chance_of(belief, slot, value) if row else unmentioned(belief, slot)
        own[BELIEVED_RIVAL] = belief.p[slot, int(row > 0 and belief.values[slot, 0] == value)]


@kernel
def remember(history: History, belief: Belief, index: Index, evidence: Evidence) -> None:
    """Bring every row's features up to date with the last exchange."""
    _begin(history, belief, index)
    _take_system(history, belief.system, index)
    for source in (0, SOURCE):
        gather(evidence, index, history.words if source else belief.heard)
        _take_evidence(history, index, evidence, source)
    for source in (0, SOURCE):
        _accumulate(history, index, source)
    _take_turn(history, belief, index)
    for slot in range(index.constraints + 1):
        _finish(history, belief, index, slot)
