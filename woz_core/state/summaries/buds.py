"""The `buds` summary: each slot's top probabilities and entropy, and the dialogue's own features.

Its actions are request, confirm and select for each slot, and ten global ones.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state import actions as kinds
from woz_core.state import belief as moves
from woz_core.state.belief import CANDIDATES, MANY, METHODS, Belief, top_request, unmentioned
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import Index
from woz_core.state.masks import allow
from woz_core.state.summaries.shape import Layout, Shape, bins, level_of, per_slot
from woz_core.state.summaries.slots import SLOT_KINDS

GLOBAL_ACTIONS = {
    "inform": kinds.BY_CONSTRAINTS,
    "inform more": kinds.MORE,
    "inform requested": moves.ANSWER,
    "inform confirmed": kinds.CHECK,
    "inform alternatives": moves.ALTERNATIVE,
    "inform by name": kinds.BY_NAME,
    "restart": moves.WELCOME,
    "repeat": moves.REPEAT,
    "reqmore": moves.REQMORE,
    "bye": moves.BYE,
}
ACCEPTED = 0.8
_GRID = (0.3, 0.5, ACCEPTED)  # the top probability again, coarsely, so that a line can bend
_GLOBAL_GROUPS = (
    bins("matches", (1, 2, MANY)),
    bins("accepted slots", (1, 2, 3)),
    [f"method {name}" for name in METHODS],
    ["bye", "restart", "repeat", "more", "reqalts", "request", "inform"],
    ["fitting offer", "refused", "doubt of the least sure value"],
)
_AT = (0, *accumulate(map(len, _GLOBAL_GROUPS)))
_OWN = ("top", "second", "entropy", "dontcare", "asked", *bins("top", _GRID))


def shape(constraints: Sequence[str]) -> Shape:
    features = [name for group in _GLOBAL_GROUPS for name in group]
    features += [f"{slot}: {name}" for slot in constraints for name in _OWN]
    actions = per_slot(SLOT_KINDS, constraints)
    actions |= {name: (kind, NONE) for name, kind in GLOBAL_ACTIONS.items()}
    layout = Layout(len(constraints), _AT[-1], len(_OWN), len(SLOT_KINDS), len(GLOBAL_ACTIONS))
    return Shape(layout, features, actions, None)


@kernel
def _entropy(belief: Belief, slot: int) -> float:
    """From 0 to 1, over the candidates and "not mentioned"."""
    entropy = 0.0
    for rank in range(CANDIDATES + 1):
        p = belief.p[slot, rank] if rank < CANDIDATES else unmentioned(belief, slot)
        entropy -= p * math.log(p) if 0 < p < 1 else 0.0
    return entropy / math.log(CANDIDATES + 1)


@kernel
def _features(belief: Belief, index: Index, features: Array) -> None:
    accepted, doubt = 0, 0.0
    for slot in range(index.constraints):
        at, top = _AT[-1] + slot * len(_OWN), min(1.0, belief.p[slot, 0])
        features[at], features[at + 1] = top, belief.p[slot, 1]
        features[at + 2], features[at + 3] = _entropy(belief, slot), belief.query[slot] == ANY
        features[at + 4] = min(belief.questions[slot], 2) / 2
        features[at + 5 + level_of(top, _GRID)] = 1.0
        accepted += top >= ACCEPTED
        doubt = max(doubt, (1 - top) * (belief.query[slot] >= 0))
    features[_AT[0] + min(belief.matches, 2) + (belief.matches >= MANY)] = 1.0
    features[_AT[1] + min(accepted, 3)] = 1.0
    for method in range(len(METHODS)):
        features[_AT[2] + method] = min(1.0, belief.method[method])
    request = top_request(belief, index)
    heard = (belief.bye, belief.restart, belief.again, belief.more, belief.reqalts, request)
    for n in range(len(heard)):
        features[_AT[3] + n] = min(1.0, heard[n])
    features[_AT[4] - 1] = min(1.0, belief.informed)
    features[_AT[4]], features[_AT[4] + 1] = belief.offer_fits, belief.refused
    features[_AT[4] + 2] = doubt


@entry
def summarise(
    beliefs: Records[Belief], features: Array, mask: Array, index: Index, actions: Array
) -> None:
    features[:] = 0.0
    for lane in range(len(beliefs)):
        if not beliefs[lane].idle:
            _features(beliefs[lane], index, features[lane])
            allow(beliefs[lane], index, actions, mask[lane])
