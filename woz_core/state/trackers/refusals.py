"""The values that a user has ruled out, which every tracker follows alike.

A value is refused by `deny`, or by a no to its explicit confirmation. The refusal holds until the
user takes it back.
"""

from woz_core.compiled import kernel
from woz_core.limits import MAX_REFUSALS
from woz_core.state import coded
from woz_core.state.belief import ASK, Belief, Refusal
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import Index
from woz_core.state.trackers.evidence import Evidence, claim


@kernel
def track_refusals(belief: Belief, index: Index, evidence: Evidence) -> None:
    """The order makes "no, anything" refuse nothing, and "anything but Thai" refuse Thai."""
    if evidence.slot != NONE and evidence.explicit:
        _add(belief, index, evidence, coded.NEGATE)
    for n in range(belief.refusal_count):
        belief.refusals[n].p *= 1.0 - _taken_back(belief, index, evidence, belief.refusals[n])
    _add(belief, index, evidence, coded.DENY)


@kernel
def _add(belief: Belief, index: Index, evidence: Evidence, kind: int) -> None:
    for n in range(belief.heard.length):
        act = belief.heard.acts[n]
        if act.type == kind:
            slot, value, _ = claim(evidence, index, act)
            if slot != NONE and value >= 0:
                refusal = _refusal_of(belief, slot, value)
                refusal.p = min(1.0, refusal.p + act.score)


@kernel
def _refusal_of(belief: Belief, slot: int, value: int) -> Refusal:
    weakest = 0
    for n in range(belief.refusal_count):
        if belief.refusals[n].value == value:
            return belief.refusals[n]
        if belief.refusals[n].p < belief.refusals[weakest].p:
            weakest = n
    if belief.refusal_count < MAX_REFUSALS:
        weakest, belief.refusal_count = belief.refusal_count, belief.refusal_count + 1
    refusal = belief.refusals[weakest]
    refusal.slot, refusal.value, refusal.p = slot, value, 0.0
    return refusal


@kernel
def _taken_back(belief: Belief, index: Index, evidence: Evidence, refusal: Refusal) -> float:
    """The chance that the user has asked for the value after all, or said that any will do.

    Asked about the slot, a user who does not mind still means "apart from what I refused", unless
    nothing is left. One who has been told that nothing fits starts the slot afresh with any value.
    """
    asked = belief.move == ASK and belief.move_slot == refusal.slot and belief.matches > 0
    chance = 0.0
    for n in range(belief.heard.length):
        slot, value, denies = claim(evidence, index, belief.heard.acts[n])
        if slot == refusal.slot and not denies:
            lifts = value == refusal.value or (value == ANY and not asked) or belief.refused
            chance += belief.heard.acts[n].score * lifts
    return min(1.0, chance)
