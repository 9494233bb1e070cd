"""Summary actions, and the full acts that each stands for.

An action is a kind and a slot. Where a summary leaves the slot open, a heuristic picks it. With the
masks off any action may be taken, so one that means nothing falls back on the nearest that does.
"""

from woz_core.compiled import kernel
from woz_core.compiled.bits import has, lowest, size
from woz_core.state import coded
from woz_core.state.belief import (
    ALTERNATIVE,
    ANSWER,
    ASK,
    BYE,
    CONFIRM,
    OFFER,
    PLAUSIBLE,
    REPEAT,
    REQMORE,
    SELECT,
    WELCOME,
    Belief,
    apology_in,
    note_system,
    top_request,
)
from woz_core.state.coded import NONE, CodedTurn, add_act
from woz_core.state.doubts import droppable, likeliest_fresh, risk, rules_out, unheard, weakest
from woz_core.state.index import Index, first_holder, fits, search

# The kinds besides those that a belief records as the system's last move.
CONFREQ, GREET, BY_CONSTRAINTS, BY_NAME, MORE, CHECK, SPEAK, SHOW = range(WELCOME + 1, WELCOME + 9)
NARROW, RELAX = SHOW + 1, SHOW + 2
KINDS = RELAX + 1
HEARD = 0.01  # under this, a value or a request was not heard at all
HEEDED = 0.5  # over this, a wish to start over or to hear a turn again is carried out
WORTH_NAMING = 0.01  # from this chance that a slot matters to the user, an offer may name it
MOST_NAMED = 3  # such slots, besides those of the query
WORTH_TELLING = 0.15  # the share of users who want a detail, from which it may be volunteered
FAINT_REQUEST = 0.1  # a thorough answer covers every request that is this likely


@kernel
def greet(belief: Belief, index: Index) -> None:
    """Begin a dialogue."""
    belief.turn = belief.system.length = 0
    add_act(belief.system, coded.WELCOME, NONE, NONE)
    note_system(belief, index)


@kernel
def perform(belief: Belief, index: Index, kind: int, slot: int) -> None:
    """Write an action's acts to `belief.system`, and note that they were said."""
    system = belief.system
    mends = kind in (REPEAT, GREET)
    if not (mends and belief.again > HEEDED):  # or else the last turn stands, and is said again
        system.length = 0
        if kind in (WELCOME, GREET) or (mends and belief.restart > HEEDED):
            add_act(system, coded.WELCOME, NONE, NONE)
        elif kind < OFFER or kind == CONFREQ:
            _question(belief, index, kind, slot)
        elif kind == NARROW:
            _narrow(belief, index)
        elif kind == RELAX:
            _relax(belief, index)
        elif kind in (SPEAK, SHOW) and belief.total > 1:
            _enumerate(belief, index, kind == SHOW)
        elif kind in (OFFER, ALTERNATIVE, BY_CONSTRAINTS, BY_NAME, SPEAK, SHOW):
            _present(belief, index, kind == ALTERNATIVE)
        elif kind in (ANSWER, CHECK, MORE) and belief.offer != NONE:
            _describe(index, belief.offer, _to_answer(belief, index, kind), system)
        else:
            act = coded.REQMORE if kind == REQMORE else coded.REPEAT
            add_act(system, coded.BYE if kind == BYE else act, NONE, NONE)
    if belief.apologies >= belief.most_apologies and apology_in(system) == belief.apology:
        _ask_instead(belief, index)
    note_system(belief, index)


@kernel
def _ask_instead(belief: Belief, index: Index) -> None:
    """An apology that has not helped gives way to a question."""
    belief.system.length = 0
    if belief.offer_fits:
        add_act(belief.system, coded.REQMORE, NONE, NONE)
    else:
        slot = NONE if belief.matches else weakest(belief, index)[0]
        _question(belief, index, ASK, slot)


@kernel
def askable(belief: Belief, index: Index) -> tuple[int, int, int]:
    """The slots that there is a point in requesting, in confirming, and in a choice about."""
    ask = confirm = select = 0
    if belief.query[index.constraints] == NONE:
        for slot in range(index.constraints):
            ask |= (belief.p[slot, 0] < 1 - HEARD) << slot
            confirm |= (belief.p[slot, 0] >= HEARD) << slot
            select |= (belief.p[slot, 1] >= HEARD) << slot
    return ask, ask & confirm, ask & select


@kernel
def _pick(belief: Belief, slots: int, kind: int) -> int:
    """The emptiest and least asked slot to request, the shakiest to confirm, the most torn."""
    best, most = NONE, -1e9
    while slots:
        slot = lowest(slots)
        top, asked = belief.p[slot, 0], belief.questions[slot]
        need = belief.p[slot, 1] if kind == SELECT else -top - 0.25 * asked
        if kind == CONFIRM and top < PLAUSIBLE:
            need += 2 * top - 2
        if need > most:
            best, most = slot, need
        slots &= slots - 1
    return best


@kernel
def implicit_pair(belief: Belief, index: Index) -> tuple[int, int]:
    """A slot to confirm in passing and an empty one to request. The first is NONE if none fit."""
    ask, confirm, _ = askable(belief, index)
    for slot in range(index.constraints):
        ask &= ~((belief.query[slot] != NONE) << slot)
    return _pick(belief, confirm & ~ask if ask else 0, CONFIRM), _pick(belief, ask, ASK)


@kernel
def _question(belief: Belief, index: Index, kind: int, slot: int) -> None:
    system = belief.system
    if kind == CONFREQ:
        kind, (passing, slot) = ASK, implicit_pair(belief, index)
        if passing != NONE:
            add_act(system, coded.IMPL_CONF, passing, belief.values[passing, 0])
    if slot == NONE:
        slot = max(0, _pick(belief, askable(belief, index)[kind], kind))
    if kind == SELECT and belief.p[slot, 1] > 0:
        add_act(system, coded.SELECT, slot, belief.values[slot, 0])
        add_act(system, coded.SELECT, slot, belief.values[slot, 1])
    elif kind != ASK and belief.p[slot, 0] > 0:
        add_act(system, coded.EXPL_CONF, slot, belief.values[slot, 0])
    else:
        add_act(system, coded.REQUEST, slot, NONE)


@kernel
def riskiest(belief: Belief, index: Index) -> tuple[int, float]:
    """The slot that is most worth a question, or NONE, and its risk. Asking for it halves that."""
    best, most = NONE, 0.0
    for slot in range(index.constraints):
        own = risk(belief, index, slot) / (1 + belief.questions[slot])
        if own > most:
            best, most = slot, own
    return best, most


@kernel
def _narrow(belief: Belief, index: Index) -> None:
    """Confirm the least sure value in passing, and ask the question that is most worth it."""
    passing, slot = weakest(belief, index)[0], riskiest(belief, index)[0]
    if passing != NONE and slot != NONE:
        add_act(belief.system, coded.IMPL_CONF, passing, belief.query[passing])
    _question(belief, index, ASK, slot)


@kernel
def _relax(belief: Belief, index: Index) -> None:
    """Offer what fits all but a doubtful value, and say how it differs. Noting that drops it."""
    slot = droppable(belief, index)
    if slot == NONE:
        _present(belief, index, False)
        return
    value, belief.query[slot] = belief.query[slot], NONE
    search(index, belief.query, belief.probe)
    stays = belief.offer != NONE and fits(index, belief.offer, belief.query)
    belief.query[slot] = value
    _offer(belief, index, belief.offer if stays else belief.probe[0])


@kernel
def _present(belief: Belief, index: Index, another: bool) -> None:
    entity = belief.fresh
    if not another and (belief.offer_fits or entity == NONE):
        entity = belief.offer if belief.offer_fits else belief.best
    elif belief.thorough:
        entity = likeliest_fresh(belief, index)
    if belief.chosen != NONE and not another:
        entity = belief.chosen
    if entity == NONE:
        _refuse(belief, index, belief.system)
    else:
        _offer(belief, index, entity)


@kernel
def _offer(belief: Belief, index: Index, entity: int) -> None:
    slots = _to_mention(belief, index)
    if belief.thorough:
        slots |= _worth_naming(belief, index, entity)
        slots |= _worth_telling(belief, index) if entity == belief.offer else 0
    _describe(index, entity, slots, belief.system)


@kernel
def _enumerate(belief: Belief, index: Index, on_screen: bool) -> None:
    """The first matches, as many as a list of its kind may hold."""
    for slot in range(index.constraints):
        if belief.query[slot] >= 0:
            add_act(belief.system, coded.MATCHING, slot, belief.query[slot])
    kind = coded.SHOW if on_screen else coded.LIST
    for n in range(min(belief.total, index.shown if on_screen else index.spoken)):
        add_act(belief.system, kind, index.constraints, belief.found[n])


@kernel
def _to_answer(belief: Belief, index: Index, kind: int) -> int:
    """What was asked. For a wish to hear more, it is one thing that has not been said."""
    if kind == CHECK:
        return belief.checking
    top = top_request(belief, index)
    if top == 0:
        return 0
    if kind == ANSWER and belief.more < top:
        return _requested(belief, index, min(FAINT_REQUEST if belief.thorough else PLAUSIBLE, top))
    untold = (1 << index.slots) - 1 & ~belief.told & ~(1 << index.constraints)
    return untold & -untold if belief.more > 0 else 0


@kernel
def _requested(belief: Belief, index: Index, least: float) -> int:
    slots = 0
    for slot in range(index.slots):
        slots |= (belief.requested[slot] >= least) << slot
    return slots


@kernel
def _to_mention(belief: Belief, index: Index) -> int:
    """The query's slots, and the questions that were not about an entity already on offer."""
    slots = 0
    if belief.offer == NONE or belief.query[index.constraints] != NONE:
        slots = _requested(belief, index, PLAUSIBLE)
    elif not belief.offer_fits:
        slots = _requested(belief, index, PLAUSIBLE) & belief.just_requested
    for slot in range(index.constraints):
        slots |= (belief.query[slot] >= 0) << slot
    return slots


@kernel
def _worth_naming(belief: Belief, index: Index, entity: int) -> int:
    """The slots outside the query that are likeliest to matter, so that the user can object."""
    slots = 0
    for slot in range(index.constraints * (belief.query[index.constraints] == NONE)):
        if belief.query[slot] < 0 and index.cells[entity, slot] != NONE:
            slots |= (unheard(belief, slot) > WORTH_NAMING) << slot
    while size(slots) > MOST_NAMED:
        least = lowest(slots)
        for slot in range(index.constraints):
            if has(slots, slot) and unheard(belief, slot) <= unheard(belief, least):
                least = slot
        slots &= ~(1 << least)
    return slots


@kernel
def _worth_telling(belief: Belief, index: Index) -> int:
    """For an offer that is made again, the untold detail that users most often ask for, if any."""
    best, most = 0, WORTH_TELLING
    for slot in range(index.constraints + 1, index.slots):
        if belief.care[slot] > most and has(index.filled[belief.offer] & ~belief.told, slot):
            best, most = 1 << slot, belief.care[slot]
    return best


@kernel
def _describe(index: Index, entity: int, slots: int, system: CodedTurn) -> None:
    """The values are the entity's own, so the coded acts leave them out."""
    add_act(system, coded.OFFER, index.constraints, entity)
    for slot in range(index.slots):
        if has(slots, slot) and slot != index.constraints:
            add_act(system, coded.INFORM, slot, NONE)


@kernel
def _refuse(belief: Belief, index: Index, system: CodedTurn) -> None:
    """Say that nothing fits the query, apart from what was offered before or was ruled out."""
    for slot in range(index.constraints + 1):
        if belief.query[slot] >= 0:
            add_act(system, coded.CANTHELP, slot, belief.query[slot])
    for n in range(belief.matches):
        add_act(system, coded.EXCEPTION, index.constraints, belief.found[n])
    for n in range(belief.refusal_count):
        slot, value = belief.refusals[n].slot, belief.refusals[n].value
        if rules_out(belief, index, value):
            named = first_holder(index, value) if slot == index.constraints else value
            add_act(system, coded.EXCEPTION, slot, named)
