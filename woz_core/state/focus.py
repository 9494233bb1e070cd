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
    slot, value, confirmations = NONE, NONE, 0  # what a yes or no refers to, if to just one thing
    for n in range(system.length):
        act = system.acts[n]
        if act.type == coded.EXPL_CONF:
            slot, value, confirmations = act.slot, act.value, confirmations + 1
    _track_goal(belief, index, heard, slot if confirmations == 1 else NONE, value)
    _track_intentions(belief, index, heard)
    belief.turn += 1
    update_search(belief, index)


@kernel
def _track_goal(belief: Belief, index: Index, heard: CodedTurn, asked: int, confirmed: int) -> None:
    """First make room for the evidence, then add it.

    Going backwards, the first mention met in a hypothesis is the user's last word on that slot.
    """
    for adding in (False, True):
        hypothesis, mentioned, touched = NONE, 0, 0
        for n in range(heard.length - 1, -1, -1):
            act = heard.acts[n]
            answers = act.type in (coded.AFFIRM, coded.NEGATE)
            slot, value = asked if answers else act.slot, confirmed if answers else act.value
            mentioned, hypothesis = mentioned * (act.hypothesis == hypothesis), act.hypothesis
            if not 0 <= slot <= index.constraints:
                continue
            if act.type in (coded.DENY, coded.NEGATE) and not adding:
                _weaken(belief, slot, value, act.score)
            elif act.type in (coded.INFORM, coded.AFFIRM) and not has(mentioned, slot):
                mentioned |= 1 << slot
                touched |= 1 << slot
                if adding:
                    _strengthen(belief, slot, value, act.score)
                else:
                    belief.evidence[slot] += act.score
        if adding or not touched:
            return
        while touched:
            slot = lowest(touched)
            kept, belief.evidence[slot] = max(0.0, 1.0 - belief.evidence[slot]), 0.0
            for rank in range(CANDIDATES):
                belief.p[slot, rank] *= kept
            touched &= touched - 1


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
def _track_intentions(belief: Belief, index: Index, heard: CodedTurn) -> None:
    """The requested slots, whether the search is by name, and the last turn's kinds of act."""
    informed = reqalts = bye = spoken = named = elsewhere = belief.clarity = 0.0
    types, names, requests, requested = 0, False, 0, 0
    for n in range(heard.length):
        act = heard.acts[n]
        about_name = (act.slot == index.constraints) & (act.value >= 0)
        types |= 1 << (coded.REQALTS if about_name & (act.type == coded.DENY) else act.type)
        names |= about_name & (act.type == coded.INFORM)
        # To ask whether an offer has some value is to request that slot.
        if act.type in (coded.REQUEST, coded.CONFIRM) and act.slot != NONE:
            belief.evidence[act.slot] += act.score * (not has(requests, act.slot))
            requests |= 1 << act.slot
        if n + 1 < heard.length and heard.acts[n + 1].hypothesis == act.hypothesis:
            continue
        # A bare "no" turns down an offer, or the offer of more help.
        no = types & ~(1 << coded.THANKYOU) == 1 << coded.NEGATE
        rejects = has(types, coded.REQALTS) | no & (beliefs.OFFER <= belief.move < beliefs.ANSWER)
        spoken += act.score
        belief.clarity = max(belief.clarity, act.score)
        informed += act.score * has(types, coded.INFORM)
        reqalts += act.score * rejects
        bye += act.score * (has(types, coded.BYE) | no & (belief.move == beliefs.REQMORE))
        named += act.score * names
        moves_on = has(types, coded.INFORM) | rejects & (belief.fresh == NONE)
        elsewhere += act.score * (moves_on & (not names))
        types, names, requests, requested = 0, False, 0, requested | requests
    belief.informed, belief.reqalts, belief.bye, belief.silent = informed, reqalts, bye, 1 - spoken
    belief.by_name = named + max(0.0, 1.0 - named - elsewhere) * belief.by_name
    belief.just_requested = requested
    while requested:
        slot = lowest(requested)
        mass, belief.evidence[slot] = belief.evidence[slot], 0.0
        belief.requested[slot] = mass + (1.0 - mass) * belief.requested[slot]
        requested &= requested - 1
