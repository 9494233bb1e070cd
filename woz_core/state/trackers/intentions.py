"""What every tracker follows alike: the method, the requested slots and the discourse."""

from woz_core.compiled import kernel
from woz_core.compiled.bits import has, lowest
from woz_core.state import belief as beliefs
from woz_core.state import coded
from woz_core.state.actions import HEEDED
from woz_core.state.belief import METHODS, Belief, reset, update_search
from woz_core.state.coded import NONE
from woz_core.state.index import Index
from woz_core.state.trackers.evidence import Evidence, read_question
from woz_core.state.trackers.refusals import track_refusals

_CONTENT = 1 << coded.INFORM | 1 << coded.REQUEST | 1 << coded.CONFIRM


@kernel
def open_turn(belief: Belief, index: Index, evidence: Evidence) -> bool:
    """Whether there is a turn to track. A restart comes first, so that what follows it is kept."""
    if belief.idle:
        return False
    restart = 0.0
    for n in range(belief.heard.length):
        restart += belief.heard.acts[n].score * (belief.heard.acts[n].type == coded.RESTART)
    if restart > HEEDED:
        reset(belief, index)
        belief.move = beliefs.WELCOME
    read_question(evidence, belief.system)
    return True


@kernel
def close_turn(belief: Belief, index: Index, evidence: Evidence) -> None:
    """Once the goal is up to date."""
    belief.informed = belief.reqalts = belief.bye = belief.clarity = 0.0
    belief.again = belief.restart = belief.more = 0.0
    belief.silent, belief.checking = 1.0, 0
    heard, named, elsewhere = belief.heard, 0.0, 0.0
    types, names, requests, requested = 0, False, 0, 0
    constrained = by_name = alternatives = finished = 0.0
    for n in range(heard.length):
        act = heard.acts[n]
        about_name = (act.slot == index.constraints) & (act.value >= 0)
        types |= 1 << (coded.REQALTS if about_name & (act.type == coded.DENY) else act.type)
        names |= about_name & (act.type == coded.INFORM)
        # To ask whether an offer has some value is to request that slot.
        if act.type in (coded.REQUEST, coded.CONFIRM) and act.slot != NONE:
            evidence.mass[act.slot] += act.score * (not has(requests, act.slot))
            requests |= 1 << act.slot
            belief.checking |= (act.type == coded.CONFIRM) << act.slot
        if n + 1 < heard.length and heard.acts[n + 1].hypothesis == act.hypothesis:
            continue
        rejects, informs = _take_discourse(belief, types, act.score), has(types, coded.INFORM)
        named += act.score * names
        elsewhere += act.score * ((informs | rejects & (belief.fresh == NONE)) & (not names))
        other, ends = has(types, coded.REQALTS), has(types, coded.BYE)
        searches = act.score * (informs & (not other) & (not ends))
        alternatives += act.score * other
        finished += act.score * (ends & (not other))
        by_name += searches * names
        constrained += searches * (not names)
        types, names, requests, requested = 0, False, 0, requested | requests
    belief.by_name = named + max(0.0, 1.0 - named - elsewhere) * belief.by_name
    decided, methods = constrained + by_name + alternatives + finished, belief.method
    for method in range(len(METHODS)):
        news = (constrained, by_name, alternatives, finished)[method]
        methods[method] = news + max(0.0, 1.0 - decided) * methods[method]
    belief.just_requested = requested
    while requested:
        slot = lowest(requested)
        mass, evidence.mass[slot] = evidence.mass[slot], 0.0
        belief.requested[slot] = mass + (1.0 - mass) * belief.requested[slot]
        requested &= requested - 1
    belief.turn, belief.blank = belief.turn + 1, False
    if belief.heeds_refusals:
        track_refusals(belief, index, evidence)
    update_search(belief, index)


@kernel
def _take_discourse(belief: Belief, types: int, score: float) -> bool:
    """Take in one hypothesis's act types, and return whether it turns the offer down."""
    # A bare "no" turns down an offer, or the offer of more help.
    no = types & ~(1 << coded.THANKYOU) == 1 << coded.NEGATE
    rejects = has(types, coded.REQALTS) | no & (beliefs.OFFER <= belief.move < beliefs.ANSWER)
    belief.silent -= score
    belief.clarity = max(belief.clarity, score)
    belief.informed += score * has(types, coded.INFORM)
    belief.reqalts += score * rejects
    belief.bye += score * (has(types, coded.BYE) | no & (belief.move == beliefs.REQMORE))
    if types & (1 << coded.REPEAT | 1 << coded.RESTART | 1 << coded.REQMORE):
        bare = score * (types & _CONTENT == 0)
        belief.restart += bare * has(types, coded.RESTART)
        belief.again += bare * (has(types, coded.REPEAT) & (not has(types, coded.RESTART)))
        belief.more += bare * has(types, coded.REQMORE)
    return rejects
