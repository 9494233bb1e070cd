"""The focus tracker (Henderson, Thomson and Williams 2014).

Evidence q for a slot's values takes over as much of the old belief as it has mass:

    p(v) <- q(v) + (1 - sum of q) * p(v)

Beyond that baseline, a value that the user denies loses its share of belief, so that the system
does not confirm it for ever.
"""

from woz_core.compiled import kernel
from woz_core.compiled.bits import has, lowest
from woz_core.state import belief as beliefs
from woz_core.state import coded
from woz_core.state.belief import CANDIDATES, Belief, update_search
from woz_core.state.coded import NONE, CodedTurn
from woz_core.state.index import Index

NAME = "focus"


@kernel
def track(belief: Belief, index: Index, system: CodedTurn, heard: CodedTurn) -> None:
    """Take in the n-best list that was `heard` in reply to the `system` turn."""
    asked, confirmations = NONE, 0  # the value that a yes or no refers to, if there is just one
    for n in range(system.length):
        if system.acts[n].type == coded.EXPL_CONF:
            asked, confirmations = n, confirmations + 1
    slot, value = NONE, NONE
    if confirmations == 1:
        slot, value = system.acts[asked].slot, system.acts[asked].value
    stated, requested = 0 if slot == NONE else 1 << slot, 0
    for n in range(heard.length):
        act = heard.acts[n]
        if act.slot != NONE and act.type in (coded.REQUEST, coded.CONFIRM):
            requested |= 1 << act.slot  # to ask whether an offer has some value requests that slot
        elif act.slot != NONE:
            stated |= 1 << act.slot
    _track_discourse(belief, index, heard)
    while stated & ((2 << index.constraints) - 1):
        first = lowest(stated)
        _track_goal(belief, heard, first, value if first == slot else NONE)
        stated &= stated - 1
    while requested:
        _track_request(belief, heard, lowest(requested))
        requested &= requested - 1
    belief.turn += 1
    update_search(belief, index)


@kernel
def _track_goal(belief: Belief, heard: CodedTurn, slot: int, confirmed: int) -> None:
    # Going backwards, the first mention met in a hypothesis is the user's last word on the slot.
    mass, seen = 0.0, NONE
    for n in range(heard.length - 1, -1, -1):
        act = heard.acts[n]
        if act.type == coded.DENY and act.slot == slot:
            _weaken(belief, slot, act.value, act.score)
        elif act.type == coded.NEGATE and confirmed != NONE:
            _weaken(belief, slot, confirmed, act.score)
        elif act.hypothesis != seen and _supports(act, slot, confirmed) != NONE:
            mass, seen = mass + act.score, act.hypothesis
    if mass == 0.0:
        return
    for rank in range(CANDIDATES):
        belief.p[slot, rank] *= max(0.0, 1.0 - mass)
    seen = NONE
    for n in range(heard.length - 1, -1, -1):
        act = heard.acts[n]
        value = _supports(act, slot, confirmed)
        if act.hypothesis != seen and value != NONE:
            _strengthen(belief, slot, value, act.score)
            seen = act.hypothesis


@kernel
def _supports(act: coded.CodedAct, slot: int, confirmed: int) -> int:
    if act.type == coded.INFORM and act.slot == slot:
        return act.value
    return confirmed if act.type == coded.AFFIRM else NONE


@kernel
def _strengthen(belief: Belief, slot: int, value: int, score: float) -> None:
    values, p = belief.values[slot], belief.p[slot]
    rank = 0
    while rank < CANDIDATES - 1 and values[rank] != value:
        rank += 1
    total = score + p[rank] if values[rank] == value else score
    if total < p[rank]:
        return
    while rank > 0 and p[rank - 1] < total:
        values[rank], p[rank] = values[rank - 1], p[rank - 1]
        rank -= 1
    values[rank], p[rank] = value, total


@kernel
def _weaken(belief: Belief, slot: int, value: int, score: float) -> None:
    values, p = belief.values[slot], belief.p[slot]
    for rank in range(CANDIDATES):
        if values[rank] == value:
            left = p[rank] * max(0.0, 1.0 - score)
            while rank < CANDIDATES - 1 and p[rank + 1] > left:
                values[rank], p[rank] = values[rank + 1], p[rank + 1]
                rank += 1
            values[rank], p[rank] = value, left
            return


@kernel
def _track_request(belief: Belief, heard: CodedTurn, slot: int) -> None:
    mass, seen = 0.0, NONE
    for n in range(heard.length):
        act = heard.acts[n]
        if act.slot == slot and act.hypothesis != seen and act.type in (coded.REQUEST, coded.CONFIRM):
            mass, seen = mass + act.score, act.hypothesis
    belief.requested[slot] = mass + (1.0 - mass) * belief.requested[slot]


@kernel
def _track_discourse(belief: Belief, index: Index, heard: CodedTurn) -> None:
    belief.informed = belief.reqalts = belief.bye = 0.0
    belief.silent = 1.0
    named = elsewhere = 0.0
    types, names = 0, False
    for n in range(heard.length):
        act = heard.acts[n]
        types |= 1 << act.type
        names |= act.type == coded.INFORM and act.slot == index.constraints
        if n + 1 < heard.length and heard.acts[n + 1].hypothesis == act.hypothesis:
            continue
        # A bare "no" turns down an offer, or the offer of more help.
        no = types & ~(1 << coded.THANKYOU) == 1 << coded.NEGATE
        declines = no and belief.move == beliefs.REQMORE
        rejects = no and belief.move in (beliefs.OFFER, beliefs.ALTERNATIVE)
        informs, reqalts = has(types, coded.INFORM), has(types, coded.REQALTS) or rejects
        belief.silent -= act.score
        belief.informed += act.score * informs
        belief.reqalts += act.score * reqalts
        belief.bye += act.score * (has(types, coded.BYE) or declines)
        named += act.score * names
        elsewhere += act.score * ((informs or reqalts) and not names)
        types, names = 0, False
    belief.by_name = named + max(0.0, 1.0 - named - elsewhere) * belief.by_name
