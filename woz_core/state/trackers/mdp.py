"""The MDP state: a slot is empty, filled with low or high confidence, or confirmed.

Only the best hypothesis counts. The four states are kept as fixed probabilities, so that every
summary can read them.
"""

from typing import Any

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state.belief import Belief, clear, place
from woz_core.state.coded import NONE, CodedTurn
from woz_core.state.index import Index
from woz_core.state.trackers.evidence import Evidence, claim
from woz_core.state.trackers.intentions import close_turn, open_turn

LOW, HIGH, CONFIRMED = 0.6, 0.9, 1.0
CONFIDENT = 0.65  # the score from which confidence is high


@kernel
def best_hypothesis(heard: CodedTurn) -> int:
    """Its number, or NONE if silence is likelier."""
    best, top, silence, last = NONE, 0.0, 1.0, NONE
    for n in range(heard.length):
        act = heard.acts[n]
        silence, last = silence - act.score * (act.hypothesis != last), act.hypothesis
        if act.score > top:
            best, top = act.hypothesis, act.score
    return best if top >= silence else NONE


@kernel
def _update(belief: Belief, index: Index, evidence: Evidence) -> None:
    best = best_hypothesis(belief.heard)
    for n in range(belief.heard.length):
        act = belief.heard.acts[n]
        slot, value, denies = claim(evidence, index, act)
        if slot == NONE or act.hypothesis != best:
            continue
        held = belief.values[slot, 0] == value
        if held or not denies:
            clear(belief, slot)
        if not denies:  # to say a value again confirms it, as a yes does
            filled = HIGH if act.score >= CONFIDENT else LOW
            place(belief, slot, value, CONFIRMED if held else filled)


@entry
def track(beliefs: Records[Belief], _: Any, evidence: Evidence, index: Index, __: Array) -> None:
    for lane in range(len(beliefs)):
        if open_turn(beliefs[lane], index, evidence):
            _update(beliefs[lane], index, evidence)
            close_turn(beliefs[lane], index, evidence)
