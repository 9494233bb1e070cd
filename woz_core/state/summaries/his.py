"""The `his` summary: five features and ten summary acts, whatever the domain.

The features are the probabilities of the two likeliest whole goals, the status of the best
partition and of its hypothesis, and the last user act. A heuristic picks each act's slot.
"""

from collections.abc import Sequence
from itertools import accumulate

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.compiled.bits import has
from woz_core.state import actions as kinds
from woz_core.state import belief as moves
from woz_core.state import coded
from woz_core.state.belief import CLEAR, MANY, Belief, top_request, unmentioned
from woz_core.state.coded import NONE
from woz_core.state.index import Index
from woz_core.state.masks import allow, allow_confreq
from woz_core.state.summaries.shape import Layout, Shape, Table, one_hot
from woz_core.state.trackers.mdp import best_hypothesis

PARTITION = ("initial", "generic", "hugegroup", "smallgroup", "unique", "unknown")
HYPOTHESIS = ("initial", "supported", "offered", "accepted", "rejected", "notfound")
ACTS = ("null", "other", "affirm", "negate", "inform", "reqalts", "request", "bye")
ACTIONS = {
    "greet": kinds.GREET,
    "request": moves.ASK,
    "confreq": kinds.CONFREQ,
    "confirm": moves.CONFIRM,
    "offer": moves.OFFER,
    "inform": moves.ANSWER,
    "split": moves.SELECT,
    "findalt": moves.ALTERNATIVE,
    "querymore": moves.REQMORE,
    "bye": moves.BYE,
}
_CONFREQ = [*ACTIONS].index("confreq")
_GROUPS = {"partition": PARTITION, "hypothesis": HYPOTHESIS, "last act": ACTS}
_AT = tuple(accumulate((2, *map(len, _GROUPS.values()))))
FAINT = 0.05  # a request or a wish for another that is heard this well is the last act


def shape(_: Sequence[str]) -> Shape:
    features = ["top goal", "second goal"]
    features += [f"{group} is {name}" for group, names in _GROUPS.items() for name in names]
    table = Table.of(
        [
            [(0, edge, 1) for edge in (0.4, 0.6, 0.8, 0.95)],
            [(1, edge, 1) for edge in (0.1, 0.25)],
            *(one_hot(at, range(len(g))) for at, g in zip(_AT, _GROUPS.values(), strict=False)),
        ]
    )
    actions = {name: (kind, NONE) for name, kind in ACTIONS.items()}
    return Shape(Layout(0, len(features), 0, 0, len(actions)), features, actions, table)


@kernel
def _best_goals(belief: Belief, index: Index) -> tuple[float, float]:
    """Where a tracker keeps the slots apart, a whole goal's probability is their product."""
    if belief.top > 0:
        return belief.top, belief.second
    top, ratio = 1.0, 0.0
    for slot in range(index.constraints + 1):
        first, rest = belief.p[slot, 0], unmentioned(belief, slot)
        best, rival = max(first, rest), max(min(first, rest), belief.p[slot, 1])
        top, ratio = top * best, max(ratio, rival / best)
    return top, top * ratio


@kernel
def _partition_status(belief: Belief, index: Index) -> int:
    values = settled = 0
    for slot in range(index.constraints + 1):
        values += belief.query[slot] >= 0
        settled += belief.query[slot] != NONE
    if values == 0:
        return int(settled > 0)
    if belief.matches <= 1:
        return 4 if belief.matches else 5
    specified = settled >= min(index.constraints, 3) or (belief.matches < MANY and values > 1)
    return 3 if specified else 2


@kernel
def _hypothesis_status(belief: Belief, index: Index, act: int) -> int:
    if belief.refused:
        return 5
    if belief.offer_fits:
        return 3 if belief.told >> index.constraints + 1 else 2
    if belief.denied or (belief.top == 0 and act == 3):
        return 4
    supported = belief.grounded != 0
    for slot in range(index.constraints if belief.top == 0 else 0):
        supported |= belief.p[slot, 0] >= CLEAR
    return int(supported)


@kernel
def _last_act(belief: Belief, index: Index) -> int:
    """The weightiest act of the best hypothesis. An unanswered question still stands."""
    best, types = best_hypothesis(belief.heard), 0
    for n in range(belief.heard.length):
        types |= (belief.heard.acts[n].hypothesis == best) << belief.heard.acts[n].type
    request = top_request(belief, index)
    if belief.bye >= 0.5:
        return 7
    if belief.offer_fits and max(request, belief.reqalts) >= max(FAINT, belief.informed / 2):
        return 6 if request >= belief.reqalts else 5
    if has(types, coded.INFORM):
        return 4
    if types & (1 << coded.NEGATE | 1 << coded.DENY):
        return 3
    return 2 if has(types, coded.AFFIRM) else int(types != 0)


@entry
def summarise(
    beliefs: Records[Belief], features: Array, mask: Array, index: Index, actions: Array
) -> None:
    features[:] = 0.0
    for lane in range(len(beliefs)):
        belief, own = beliefs[lane], features[lane]
        if not belief.idle:
            act = _last_act(belief, index)
            own[0], own[1] = _best_goals(belief, index)
            own[_AT[0] + _partition_status(belief, index)] = 1.0
            own[_AT[1] + _hypothesis_status(belief, index, act)] = 1.0
            own[_AT[2] + act] = 1.0
            allow(belief, index, actions, mask[lane])
            mask[lane, _CONFREQ] = allow_confreq(belief, index)
