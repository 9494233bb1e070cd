"""The Bayesian update of each slot's belief, with goal change, as in BUDS (Thomson and Young 2010).

    b'(g') ∝ Σ_g Σ_u  b(g) P(g', u | g) P(heard | u)

g is the slot's goal, or "not mentioned", and u is the value that the user says, or none. Whoever
takes up a new value says so. One who keeps a value may say it again. So a value that was never
heard has no probability, and the sum runs over the candidates alone. A slot that the list does not
touch stays as it is.

A score is the posterior of u under the recogniser's own prior, so P(heard | u) ∝ score / prior.
"""

from typing import Any

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.compiled.bits import lowest
from woz_core.state.belief import CANDIDATES, Belief, chance_of, place, unmentioned
from woz_core.state.index import Index
from woz_core.state.trackers.evidence import Evidence, gather, total_told
from woz_core.state.trackers.focus import deny
from woz_core.state.trackers.intentions import close_turn, open_turn

VALUES = 5  # that a recogniser confuses with each other. It repeats its mistakes, so they are few
MENTION = 0.3  # the recogniser's prior that a turn gives some value of a slot
FIRST = 0.65  # that a user gives a first value
CHANGE = 0.3  # that one who has a value changes it
RESTATE = 0.2  # that one who keeps it says it again
MISSED = 0.02  # added to the score of "says nothing", which no list rules out


@kernel
def _update(belief: Belief, evidence: Evidence, slot: int) -> None:
    quiet = (max(0.0, 1.0 - total_told(evidence, slot)) + MISSED) / (1 - MENTION)
    empty, keeps = unmentioned(belief, slot), (1 - CHANGE) * (1 - RESTATE) * quiet
    total = empty * (1 - FIRST) * quiet + (1 - empty) * keeps
    for n in range(evidence.count):
        mention = evidence.mentions[n]
        if mention.slot == slot:
            held = chance_of(belief, slot, mention.value)
            says = empty * FIRST / VALUES + held * (1 - CHANGE) * RESTATE
            says += max(0.0, 1 - empty - held) * CHANGE / (VALUES - 1)
            mention.told *= says * VALUES / MENTION
            total += mention.told
    for rank in range(CANDIDATES):
        belief.p[slot, rank] *= keeps / total
    for n in range(evidence.count):
        value = evidence.mentions[n].value
        if evidence.mentions[n].slot == slot:
            news = evidence.mentions[n].told / total
            place(belief, slot, value, chance_of(belief, slot, value) + news)


@entry
def track(beliefs: Records[Belief], _: Any, evidence: Evidence, index: Index, __: Array) -> None:
    for lane in range(len(beliefs)):
        belief = beliefs[lane]
        if open_turn(belief, index, evidence):
            gather(evidence, index, belief.heard)
            deny(belief, evidence)
            slots = evidence.touched
            while slots:
                _update(belief, evidence, lowest(slots))
                slots &= slots - 1
            close_turn(belief, index, evidence)
