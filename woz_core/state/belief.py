"""What the system believes about one dialogue, and the record of its own moves."""

from typing import Annotated

import numpy as np

from woz_core.compiled import Array, Float, Int, Mask, Record, Records, kernel, shaped
from woz_core.compiled.bits import has
from woz_core.limits import MAX_LIST, MAX_REFUSALS, MAX_SLOTS
from woz_core.state import coded
from woz_core.state.coded import NONE, CodedTurn, act_number
from woz_core.state.index import SEARCHABLE, Index, fits, holds, search, search_and_count

QUERY = SEARCHABLE + MAX_REFUSALS + 1  # wanted values, refused ones, and the NONE that ends those
CANDIDATES = 6  # values kept for each slot; the least likely makes room for a new one
REMEMBERED = 30  # offers that are not made again
PLAUSIBLE = 0.3  # from here on a value is searched for, and a request is answered
CLEAR = 0.9  # from here on, there is no doubt about what the user did
RULED_OUT = 0.5  # over this, a refused value leaves the matches
MANY = 5  # matches are counted up to here
SAMPLE = 8  # matches that are looked up, to see how they differ

# The system's last move, as far as the summary actions tell moves apart.
ASK, CONFIRM, SELECT, OFFER, ALTERNATIVE, ANSWER, REQMORE, REPEAT, BYE, WELCOME = range(10)
_MOVES = np.full(len(coded.TYPES), WELCOME)
_MOVES[[coded.REQUEST, coded.EXPL_CONF, coded.SELECT]] = ASK, CONFIRM, SELECT
_MOVES[[coded.REQMORE, coded.REPEAT, coded.BYE]] = REQMORE, REPEAT, BYE


METHODS = ("byconstraints", "byname", "byalternatives", "finished")
CONSTRAINED, NAMED, ALTERNATIVES, FINISHED = range(len(METHODS))


class Refusal(Record):
    """A value that the user does not want."""

    slot: Int
    value: Int
    p: Float


class Belief(Record):
    # From the policy's `Space`, and the same in every dialogue.
    most_apologies: Int
    heeds_refusals: bool
    thorough: bool
    care: Annotated[Array, shaped(Float, MAX_SLOTS)]
    idle: bool  # a lane with no dialogue in it
    blank: bool  # nothing has been tracked since the start, or since a restart
    turn: Int
    # What was heard in the last turn, each as a probability.
    informed: Float
    just_requested: Mask
    silent: Float
    clarity: Float  # the score of the best hypothesis that holds any act
    reqalts: Float
    bye: Float
    again: Float  # a wish to hear the last turn again
    restart: Float
    more: Float  # a wish to hear more about the offer
    checking: Mask  # of `just_requested`, those asked as a yes-or-no question
    method: Annotated[Array, shaped(Float, len(METHODS))]  # the rest is "none yet"
    # Only from a tracker that keeps whole goals. Otherwise `top` is 0.
    top: Float
    second: Float
    grounded: Mask
    denied: Mask
    # The search that the belief stands for.
    by_name: Float
    matches: Int  # up to MANY
    total: Int  # all of them, in a study with lists
    sampled: Int  # how many of them `found` holds
    best: Int  # the first match, or NONE
    fresh: Int  # the first match that has not been offered, or NONE
    offer_fits: bool
    refused: bool  # the system has said that nothing, or nothing else, fits this query
    searched: bool
    # The system's own moves.
    move: Int
    move_slot: Int
    repeats: Int  # how often in a row the system has made this same move before
    apology: Int  # a number that stands for the last turn if that was an apology, and else 0
    apologies: Int  # how often in a row the system has made it
    dropped: Mask  # slots whose value the system has left out of a search
    offer: Int  # the entity under discussion, or NONE
    told: Mask  # what has been said about it
    offers: Int
    listed: Int  # how many entities the last list holds
    chosen: Int  # the one of them that the user has just picked, or NONE
    choosing: Float
    refusal_count: Int
    query: Annotated[Array, shaped(Int, QUERY)]
    wish: Annotated[Array, shaped(Int, QUERY)]  # the next query, while it is worked out
    probe: Annotated[Array, shaped(Int, 1)]  # for a search that only asks whether anything fits
    questions: Annotated[Array, shaped(Int, SEARCHABLE)]  # how often each slot was asked about
    # Each slot's candidates, most likely first. The rest of the mass is "not mentioned".
    values: Annotated[Array, shaped(Int, SEARCHABLE, CANDIDATES)]
    p: Annotated[Array, shaped(Float, SEARCHABLE, CANDIDATES)]
    requested: Annotated[Array, shaped(Float, MAX_SLOTS)]
    offered: Annotated[Array, shaped(Int, REMEMBERED)]
    found: Annotated[Array, shaped(Int, MAX_LIST)]
    items: Annotated[Array, shaped(Int, MAX_LIST)]
    merits: Annotated[Array, shaped(np.float32, SAMPLE)]  # scratch space for choosing a match
    cells: Annotated[Array, shaped(np.int32, SAMPLE)]
    refusals: Annotated[Records[Refusal], shaped(Refusal, MAX_REFUSALS)]
    system: CodedTurn  # the last exchange
    heard: CodedTurn


@kernel
def reset(belief: Belief, index: Index) -> None:
    """Forget all but the number of turns, and the last exchange."""
    belief.offers = belief.repeats = belief.told = belief.matches = 0
    belief.apology = belief.apologies = belief.dropped = belief.sampled = 0
    belief.just_requested = belief.checking = belief.grounded = belief.denied = 0
    belief.listed, belief.total, belief.chosen, belief.choosing = 0, 0, NONE, 0.0
    belief.blank, belief.refusal_count = True, 0
    belief.query[SEARCHABLE] = belief.wish[SEARCHABLE] = NONE
    belief.again = belief.restart = belief.more = belief.top = belief.second = 0.0
    for method in range(len(METHODS)):
        belief.method[method] = 0.0
    belief.informed = belief.silent = belief.reqalts = belief.bye = 0.0
    belief.by_name = belief.clarity = 0.0
    belief.offer = belief.best = belief.fresh = belief.move = belief.move_slot = NONE
    belief.offer_fits = belief.refused = belief.searched = False
    for slot in range(index.constraints + 1):
        belief.query[slot], belief.questions[slot] = NONE, 0
        clear(belief, slot)
    for slot in range(index.slots):
        belief.requested[slot] = 0.0


@kernel
def note_system(belief: Belief, index: Index) -> None:
    """Record what the system said, whether a policy or a wizard chose it."""
    system = belief.system
    if system.length and system.acts[0].type == coded.WELCOME:
        reset(belief, index)
    move, move_slot, told, before = WELCOME, NONE, 0, belief.offer
    seeking, items = ALTERNATIVE if belief.offer_fits else OFFER, 0
    for n in range(system.length):
        act = system.acts[n]
        if act.type == coded.OFFER and act.value != NONE and act.value != belief.offer:
            move = seeking
            _note_offer(belief, act.value)
        elif act.type in (coded.OFFER, coded.INFORM):
            move = min(move, ANSWER)
            told |= 0 if act.slot == NONE else 1 << act.slot
        elif act.type in (coded.CANTHELP, coded.EXCEPTION):
            move, belief.refused = seeking, True
        elif act.type in (coded.LIST, coded.SHOW):
            move = SELECT
            if act.value != NONE and items < MAX_LIST:
                belief.items[items], belief.listed = act.value, items + 1
                items += 1
        elif _MOVES[act.type] < move:
            move, move_slot = _MOVES[act.type], act.slot
    belief.told |= told
    if told and belief.thorough and belief.matches == 0 and belief.offer != NONE:
        _drop_passed_over(belief, index, told)
    if told or belief.offer != before:
        # Requests lapse with the entity that they were about, and faint ones with any answer.
        for slot in range(index.slots):
            if belief.offer != before or has(told, slot) or belief.requested[slot] < PLAUSIBLE:
                belief.requested[slot] = 0.0
    if 0 <= move_slot <= index.constraints:
        belief.questions[move_slot] += 1
    same = move == belief.move and move_slot == belief.move_slot
    belief.repeats = belief.repeats + 1 if same else 0
    belief.move, belief.move_slot = move, move_slot
    apology = apology_in(system)
    belief.apologies = belief.apologies * (apology == belief.apology) + (apology != 0)
    belief.apology = apology


@kernel
def apology_in(system: CodedTurn) -> int:
    """The same number for two turns that beg pardon, or that refuse the same query. Else 0."""
    number = excepts = 0
    for n in range(system.length):
        act = system.acts[n]
        if act.type in (coded.REPEAT, coded.CANTHELP):
            number += act_number(act)
        excepts |= act.type == coded.EXCEPTION
    return number + excepts


@kernel
def _drop_passed_over(belief: Belief, index: Index, told: int) -> None:
    """The system has offered an entity without a doubtful value, and has said so.

    The value leaves the query but stays in mind, so that saying it again restores it.
    """
    for slot in range(index.constraints):
        value = belief.query[slot]
        doubtful = belief.p[slot, 0] < CLEAR and has(told & ~belief.dropped, slot)
        if doubtful and not holds(index, belief.offer, value):
            belief.dropped |= 1 << slot
            place(belief, slot, value, 0.9 * PLAUSIBLE)


@kernel
def _note_offer(belief: Belief, entity: int) -> None:
    belief.offer, belief.told, belief.searched, belief.refused = entity, 0, False, False
    belief.offered[belief.offers % REMEMBERED] = entity
    belief.offers += 1


@kernel
def place(belief: Belief, slot: int, value: int, p: float) -> None:
    """Give a value this probability, and keep the slot's candidates in order."""
    values, chances = belief.values[slot], belief.p[slot]
    rank = 0
    while rank < CANDIDATES - 1 and values[rank] != value:
        rank += 1
    if values[rank] != value and p <= chances[rank]:
        return
    while rank > 0 and chances[rank - 1] < p:
        values[rank], chances[rank] = values[rank - 1], chances[rank - 1]
        rank -= 1
    while rank < CANDIDATES - 1 and chances[rank + 1] > p:
        values[rank], chances[rank] = values[rank + 1], chances[rank + 1]
        rank += 1
    values[rank], chances[rank] = value, p


@kernel
def chance_of(belief: Belief, slot: int, value: int) -> float:
    p = 0.0
    for rank in range(CANDIDATES):
        p += belief.p[slot, rank] * (belief.values[slot, rank] == value)
    return p


@kernel
def unmentioned(belief: Belief, slot: int) -> float:
    rest = 1.0
    for rank in range(CANDIDATES):
        rest -= belief.p[slot, rank]
    return max(0.0, rest)


@kernel
def clear(belief: Belief, slot: int) -> None:
    for rank in range(CANDIDATES):
        belief.values[slot, rank], belief.p[slot, rank] = NONE, 0.0


@kernel
def top_request(belief: Belief, index: Index) -> float:
    top = belief.more
    for slot in range(index.slots):
        top = max(top, belief.requested[slot])
    return top


@kernel
def _take_choice(belief: Belief) -> None:
    belief.chosen, belief.choosing = NONE, 0.0
    for n in range(belief.heard.length):
        act = belief.heard.acts[n]
        if act.type == coded.CHOOSE and 0 <= act.value < belief.listed:
            row = belief.items[act.value]
            belief.chosen = row if belief.chosen == NONE else belief.chosen
            belief.choosing += act.score * (row == belief.chosen)


@kernel
def was_offered(belief: Belief, entity: int) -> bool:
    offered = False
    for earlier in range(min(belief.offers, REMEMBERED)):
        offered |= belief.offered[earlier] == entity
    return offered


@kernel
def _adopt_wish(belief: Belief, first: int, end: int) -> None:
    for n in range(first, end):
        if belief.wish[n] != belief.query[n]:
            belief.query[n], belief.searched, belief.refused = belief.wish[n], False, False


@kernel
def update_search(belief: Belief, index: Index) -> None:
    """Bring the query and its matches up to date.

    In a search by name, the constraints only tell namesakes apart.
    """
    name = index.constraints
    if belief.listed:
        _take_choice(belief)
    for slot in range(name + 1):
        belief.wish[slot] = belief.values[slot, 0] if belief.p[slot, 0] >= PLAUSIBLE else NONE
    end = SEARCHABLE
    for n in range(belief.refusal_count):
        refusal = belief.refusals[n]
        if refusal.p > RULED_OUT and refusal.value != belief.wish[refusal.slot]:
            belief.wish[end] = refusal.value
            end += 1
    belief.wish[end] = NONE
    if belief.by_name <= 0.5 or belief.wish[name] < 0:
        belief.wish[name] = NONE
    else:
        belief.searched = False
        if search(index, belief.wish, belief.found[:1]) == 0:
            belief.wish[:name], belief.wish[SEARCHABLE], end = NONE, NONE, SEARCHABLE
    _adopt_wish(belief, 0, name + 1)
    _adopt_wish(belief, SEARCHABLE, end + 1)
    if belief.searched:
        return
    offers = min(belief.offers, REMEMBERED)
    if index.shown:
        belief.total = search_and_count(index, belief.query, belief.found)
        count = min(belief.total, MAX_LIST)
    else:
        count = search(index, belief.query, belief.found[: max(SAMPLE, offers + 1)])
    belief.searched, belief.matches, belief.sampled = True, min(count, MANY), count
    belief.offer_fits = belief.offer != NONE and fits(index, belief.offer, belief.query)
    belief.best, belief.fresh = belief.found[0] if count else NONE, NONE
    for n in range(count - 1, -1, -1):
        if not was_offered(belief, belief.found[n]):
            belief.fresh = belief.found[n]
