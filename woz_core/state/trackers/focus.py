"""The focus tracker (Henderson, Thomson and Williams 2014).

Evidence q for a slot's values takes over as much of the old belief as it has mass:

    p(v) <- q(v) + (1 - sum of q) * p(v)

`focus` is the challenge's baseline as published. It hears no denial, and no "I don't mind" in reply
to a confirmation or a choice, so a system would confirm a wrong value for ever. `focus-deny` hears
both.
"""

from typing import Any

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.compiled.bits import has, lowest
from woz_core.state import coded
from woz_core.state.belief import CANDIDATES, Belief, chance_of, place
from woz_core.state.coded import ANY
from woz_core.state.index import Index
from woz_core.state.trackers.evidence import Evidence, gather, total_told
from woz_core.state.trackers.intentions import close_turn, open_turn


@kernel
def deny(belief: Belief, evidence: Evidence) -> None:
    """A denied value gives its share back to "not mentioned"."""
    for n in range(evidence.count):
        slot, value = evidence.mentions[n].slot, evidence.mentions[n].value
        if evidence.mentions[n].denied > 0:
            left = chance_of(belief, slot, value) * (1 - evidence.mentions[n].denied)
            place(belief, slot, value, left)


@kernel
def focus(belief: Belief, evidence: Evidence) -> None:
    touched = evidence.touched
    while touched:
        slot = lowest(touched)
        kept = max(0.0, 1.0 - total_told(evidence, slot))
        for rank in range(CANDIDATES):
            belief.p[slot, rank] *= kept
        touched &= touched - 1
    for n in range(evidence.count):
        slot, value = evidence.mentions[n].slot, evidence.mentions[n].value
        place(belief, slot, value, chance_of(belief, slot, value) + evidence.mentions[n].told)


@entry
def track(beliefs: Records[Belief], _: Any, evidence: Evidence, index: Index, __: Array) -> None:
    for lane in range(len(beliefs)):
        if open_turn(beliefs[lane], index, evidence):
            gather(evidence, index, beliefs[lane].heard)
            _overlook_dontcare(beliefs[lane], evidence)
            focus(beliefs[lane], evidence)
            close_turn(beliefs[lane], index, evidence)


@kernel
def _overlook_dontcare(belief: Belief, evidence: Evidence) -> None:
    for n in range(evidence.count):
        mention = evidence.mentions[n]
        if mention.value == ANY and has(evidence.questioned, mention.slot):
            mention.told = 0.0
            for m in range(belief.heard.length if evidence.value == ANY else 0):
                act = belief.heard.acts[m]
                mention.told += act.score * (act.type == coded.AFFIRM and evidence.slot >= 0)


@entry
def track_with_denials(
    beliefs: Records[Belief], _: Any, evidence: Evidence, index: Index, __: Array
) -> None:
    for lane in range(len(beliefs)):
        if open_turn(beliefs[lane], index, evidence):
            gather(evidence, index, beliefs[lane].heard)
            deny(beliefs[lane], evidence)
            focus(beliefs[lane], evidence)
            close_turn(beliefs[lane], index, evidence)
