"""The rule-based baselines. By default they have the thresholds of Jurčíček's lecture."""

from typing import NamedTuple

import numpy as np

from learning.policy import Strategy, best_allowed
from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state import belief as kinds
from woz_core.state.actions import KINDS, NARROW, RELAX, SHOW, SPEAK, riskiest
from woz_core.state.belief import Belief, top_request
from woz_core.state.coded import ANY, NONE
from woz_core.state.doubts import droppable, weakest
from woz_core.state.index import Index
from woz_core.state.space import Space, action_kinds, usual_space
from woz_core.state.summaries.shape import Observation

NEVER = 99.0
PRIORITIES = (kinds.BYE, kinds.ANSWER, kinds.ALTERNATIVE, kinds.OFFER, SHOW, kinds.REQMORE)


class Thresholds(NamedTuple):
    request: float = 0.3  # request a slot whose best value is less likely than this
    accept: float = 0.9  # confirm one that is less likely than this
    select: float = 0.8  # offer a choice if the best two together are more likely than this,
    rival: float = 0.2  # and the second is at least this likely
    heard: float = 0.05  # act on a faint request: a wrong guess costs what "pardon?" does
    bye: float = 0.5
    enough: float = 3.0  # with this many slots settled, dontcare included, ask for no more
    confirmations: float = 3.0  # after this many questions about a slot, confirm it no more
    requests: float = 2.0  # and after this many, do not request it to narrow the search
    restated: float = 0.5  # show that the offer meets a goal that is restated this clearly
    silence: float = 0.5  # beg pardon for this much of it
    speak: float = 3.0  # in a study with lists, speak up to this many matches,
    show: float = 15.0  # and show up to this many rather than narrow them down
    # The lecture has no such rules, so these defaults turn them off. New fields go last.
    values: float = NEVER  # with this many real values known, ask for no more
    risk: float = 0.0  # above 0, ask for the riskiest slot, and only if its risk is this high
    passing: float = 0.0  # while asking, confirm in passing a value less likely than this
    relax: float = 0.0  # where nothing matches, drop a value less likely than this,
    unmatched: float = 0.0  # or else confirm one less likely than this
    outdated: float = NEVER  # answer a request this likely, even if the offer no longer fits
    another: float = 0.0  # a wish for another entity must also be this likely


@kernel
def rules(belief: Belief, index: Index, limits: Thresholds) -> tuple[int, int]:
    """The kind and slot of the action that the rules call for."""
    if belief.bye >= limits.bye:
        return kinds.BYE, NONE
    if belief.chosen != NONE and belief.choosing >= limits.heard:
        return kinds.OFFER, NONE
    if belief.offer_fits:
        return _discuss_offer(belief, index, limits), NONE
    if belief.offer != NONE and top_request(belief, index) >= limits.outdated:
        return kinds.ANSWER, NONE
    if belief.query[index.constraints] != NONE:
        return kinds.OFFER, NONE
    if limits.relax > 0:
        slot = droppable(belief, index)
        if slot != NONE and belief.p[slot, 0] < limits.relax:
            return RELAX, NONE
    slot = _to_confirm(belief, index, limits)
    if slot != NONE:
        top, second = belief.p[slot, 0], belief.p[slot, 1]
        torn = top + second > limits.select and second >= limits.rival
        return kinds.SELECT if torn else kinds.CONFIRM, slot
    slot = _to_request(belief, index, limits)
    if slot != NONE:
        in_passing = weakest(belief, index)[1] < limits.passing
        return (NARROW, slot) if in_passing else (kinds.ASK, slot)
    if belief.refused and belief.informed < limits.request:
        return kinds.REQMORE, NONE
    return kinds.OFFER, NONE


@kernel
def _to_confirm(belief: Belief, index: Index, limits: Thresholds) -> int:
    """The slot of the least sure value that is worth a question, or NONE."""
    doubtful, least = (
        NONE,
        limits.accept if belief.matches else max(limits.accept, limits.unmatched),
    )
    for slot in range(index.constraints):
        top = belief.p[slot, 0]
        # A wrong dontcare costs no more than a missing value, so it is not worth a question.
        unsure = limits.request <= top < least and belief.values[slot, 0] != ANY
        if unsure and belief.questions[slot] < limits.confirmations:
            doubtful, least = slot, top
    return doubtful


@kernel
def _to_request(belief: Belief, index: Index, limits: Thresholds) -> int:
    """Narrow the search only while that can change the answer, and before the first offer."""
    settled, values, missing = 0, 0, NONE
    for slot in range(index.constraints):
        if belief.p[slot, 0] >= limits.request:
            settled, values = settled + 1, values + (belief.values[slot, 0] != ANY)
        elif missing == NONE or belief.questions[slot] < belief.questions[missing]:
            missing = slot
    risky = True
    if limits.risk > 0:
        slot, risk = riskiest(belief, index)
        missing, risky = missing if slot == NONE else slot, risk >= limits.risk
    if not settled:
        return missing
    if index.shown:
        narrows = belief.total > limits.show
    else:
        wants_more = settled < limits.enough and values < limits.values
        narrows = belief.matches > 1 and wants_more and belief.offer == NONE
    if narrows and risky and missing != NONE and belief.questions[missing] < limits.requests:
        return missing
    return NONE


@kernel
def _discuss_offer(belief: Belief, index: Index, limits: Thresholds) -> int:
    request = top_request(belief, index)
    # The user restates the goal, so show that the offer meets it.
    if belief.informed >= limits.restated > max(request, belief.reqalts):
        return kinds.OFFER
    if request >= limits.heard and request >= belief.reqalts:
        return kinds.ANSWER
    if belief.reqalts >= max(limits.heard, limits.another):
        return kinds.ALTERNATIVE
    return kinds.REPEAT if belief.silent >= limits.silence else kinds.REQMORE


@entry
def _choose(
    beliefs: Records[Belief],
    mask: Array,
    index: Index,
    limits: Thresholds,
    numbers: Array,
    chosen: Array,
) -> None:
    """`numbers[kind, slot]` is an action's number, or NONE. The last column is for no slot."""
    bye, actions = numbers[kinds.BYE, NONE], mask.shape[1]
    for lane in range(len(beliefs)):
        kind, slot = rules(beliefs[lane], index, limits)
        action = numbers[kind, NONE if kind == NARROW else slot]
        if action == NONE or not mask[lane, action]:
            if kind == NARROW:
                action = numbers[kinds.ASK, slot]
            elif kind == kinds.OFFER:
                action = numbers[SPEAK if beliefs[lane].total <= limits.speak else SHOW, NONE]
        # For a wish that the rules overlook, take the nearest allowed action before the goodbye.
        for back in range(1, actions + 1):
            if action != NONE and mask[lane, action]:
                break
            action = (bye - back) % actions
        chosen[lane] = action


class Handcrafted:
    def __init__(
        self, index: Index, limits: Thresholds | None = None, space: Space | None = None
    ) -> None:
        self._index, self._limits = index, Thresholds(*map(float, limits or Thresholds()))
        self._space = space or usual_space(index)
        table = action_kinds(self._space, index)
        self._numbers = np.full((KINDS, index.constraints + 1), NONE)
        self._numbers[*table] = np.arange(table.shape[1])

    @property
    def strategy(self) -> Strategy:
        return Strategy(self, self._space)

    def act(self, seen: Observation) -> Array:
        chosen = np.empty(len(seen.mask), np.int64)
        _choose(seen.beliefs, seen.mask, self._index, self._limits, self._numbers, chosen)
        return chosen

    def arrays(self) -> dict[str, Array]:
        return {"thresholds": np.array(self._limits)}


class Priority:
    """Takes the first allowed action of a fixed list: what the masks achieve with no judgement."""

    def __init__(self, index: Index) -> None:
        own = action_kinds(usual_space(index), index)[0].tolist()
        ranks = [PRIORITIES.index(kind) if kind in PRIORITIES else len(PRIORITIES) for kind in own]
        self._scores = -np.array(ranks, np.float32)

    def act(self, seen: Observation) -> Array:
        return best_allowed(np.tile(self._scores, (len(seen.mask), 1)), seen.mask)
