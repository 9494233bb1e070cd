"""The `search` summary: `slots`, with the chance that the query lacks something that matters.

A slot's risk is the chance that the user has a constraint on it which was not heard, times the
share of the matches that an answer would rule out. `confreq` confirms the least sure value in
passing while it asks for the riskiest slot. `relax` offers without a doubtful value that has left
no match.
"""

from collections.abc import Sequence

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state.actions import HEARD, HEEDED, NARROW, RELAX
from woz_core.state.belief import ALTERNATIVE, ASK, CLEAR, OFFER, REQMORE, Belief
from woz_core.state.coded import NONE
from woz_core.state.doubts import droppable, risk, weakest
from woz_core.state.index import Index
from woz_core.state.masks import allow
from woz_core.state.summaries import slots
from woz_core.state.summaries.shape import Shape, bins, crossed, level_of

ACTIONS = {"confreq": NARROW, "relax": RELAX}  # they follow those of `slots`
ANOTHER = 0.25  # the least sign of a wish for another entity that allows giving up the offer
_RISK = (0.01, 0.15, 0.3, 0.45, 0.6, 0.75)
_RIVAL = (0.05, 0.15)
_FEATURES = [
    "highest risk",
    *bins("risk in all", _RISK),
    *crossed(["no fitting offer", "fitting offer"], bins("value outside the query", _RIVAL)),
]
_RIVAL_AT, _COUNT = len(_RISK) + 2, len(_FEATURES)


def shape(constraints: Sequence[str]) -> Shape:
    return slots.extended(constraints, _FEATURES, ACTIONS, "risk of")


@kernel
def _write_features(belief: Belief, index: Index, features: Array) -> None:
    slots.write_features(belief, index, features[_COUNT:])
    highest, safe, rival = 0.0, 1.0, 0.0
    for slot in range(index.constraints):
        own = risk(belief, index, slot)
        features[_COUNT + slots.open_column(index, slot)] = own
        highest, safe = max(highest, own), safe * (1 - own)
        rank = int(belief.query[slot] != NONE)
        rival = max(rival, belief.p[slot, rank] * (belief.values[slot, rank] >= 0))
    features[0] = highest
    features[1 + level_of(1 - safe, _RISK)] = 1.0
    features[_RIVAL_AT + belief.offer_fits * (len(_RIVAL) + 1) + level_of(rival, _RIVAL)] = 1.0


@kernel
def _allow(belief: Belief, index: Index, highest_risk: float, mask: Array) -> None:
    """Besides what is meaningless, this masks what a person would hardly accept."""
    questions, asks = slots.action_number(index, OFFER, NONE), False
    if belief.offer_fits:  # it is for the user to go on, unless a value was heard
        mask[: index.constraints if belief.informed >= HEARD else questions] = False
    if belief.reqalts < ANOTHER:
        mask[slots.action_number(index, ALTERNATIVE, NONE)] = False
    offers, reqmore = mask[questions], slots.action_number(index, REQMORE, NONE)
    if offers and belief.informed >= HEEDED:  # a constraint calls for more than "anything else?"
        mask[reqmore] = False
    for slot in range(index.constraints):
        asks |= mask[slots.action_number(index, ASK, slot)]
    mask[-2] = asks and highest_risk > 0 and weakest(belief, index)[1] < CLEAR
    mask[-1] = offers and droppable(belief, index) != NONE
    asked = belief.move < OFFER and 0 <= belief.move_slot < index.constraints
    if belief.repeats and (asked or belief.move == REQMORE):  # no question a third time running
        mask[slots.action_number(index, belief.move, belief.move_slot)] = False
    if not mask.any():
        mask[reqmore] = True


@entry
def summarise(
    beliefs: Records[Belief], features: Array, mask: Array, index: Index, actions: Array
) -> None:
    features[:] = 0.0
    for lane in range(len(beliefs)):
        belief, own = beliefs[lane], features[lane]
        if not belief.idle:
            _write_features(belief, index, own)
            allow(belief, index, actions, mask[lane])
            _allow(belief, index, own[0], mask[lane])
