"""The rule-based baseline, with the thresholds of Jurčíček's lecture on action selection."""

from typing import NamedTuple

import numpy as np

from learning.policy import Strategy
from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state import belief as kinds
from woz_core.state.belief import Belief, top_request
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import Index
from woz_core.state.space import usual_space
from woz_core.state.summaries.shape import Observation
from woz_core.state.summaries.slots import action_number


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


@kernel
def _rules(belief: Belief, index: Index, limits: Thresholds) -> tuple[int, int]:
    if belief.bye >= limits.bye:
        return kinds.BYE, NONE
    if belief.chosen != NONE and belief.choosing >= limits.heard:
        return kinds.OFFER, NONE
    if belief.offer_fits:
        return _discuss_offer(belief, index, limits), NONE
    if belief.query[index.constraints] != NONE:
        return kinds.OFFER, NONE
    settled, doubtful, missing = 0, NONE, NONE
    for slot in range(index.constraints):
        top, asked = belief.p[slot, 0], belief.questions[slot]
        settled += top >= limits.request
        if top < limits.request and (missing == NONE or asked < belief.questions[missing]):
            missing = slot
        # A wrong dontcare costs no more than a missing value, so it is not worth a question.
        unsure = limits.request <= top < limits.accept and belief.values[slot, 0] != ANY
        if (
            unsure
            and asked < limits.confirmations
            and (doubtful == NONE or top < belief.p[doubtful, 0])
        ):
            doubtful = slot
    if doubtful != NONE:
        top, second = belief.p[doubtful, 0], belief.p[doubtful, 1]
        torn = top + second > limits.select and second >= limits.rival
        return kinds.SELECT if torn else kinds.CONFIRM, doubtful
    if not settled:
        return kinds.ASK, missing
    # Narrow the search only while that can change the answer, and before the first offer.
    narrowing = belief.matches > 1 and settled < limits.enough and belief.offer == NONE
    narrowing = belief.total > limits.show if index.shown else narrowing
    if narrowing and missing != NONE and belief.questions[missing] < limits.requests:
        return kinds.ASK, missing
    if belief.refused and belief.informed < limits.request:
        return kinds.REQMORE, NONE
    return kinds.OFFER, NONE


@kernel
def _discuss_offer(belief: Belief, index: Index, limits: Thresholds) -> int:
    request = top_request(belief, index)
    # The user restates the goal, so show that the offer meets it.
    if belief.informed >= limits.restated > max(request, belief.reqalts):
        return kinds.OFFER
    if request >= limits.heard and request >= belief.reqalts:
        return kinds.ANSWER
    if belief.reqalts >= limits.heard:
        return kinds.ALTERNATIVE
    return kinds.REPEAT if belief.silent >= limits.silence else kinds.REQMORE


@entry
def _choose(
    beliefs: Records[Belief], mask: Array, index: Index, limits: Thresholds, chosen: Array
) -> None:
    for lane in range(len(beliefs)):
        kind, slot = _rules(beliefs[lane], index, limits)
        action, bye = action_number(index, kind, slot), action_number(index, kinds.BYE, NONE)
        if kind == kinds.OFFER and not mask[lane, action] and bye + 1 < mask.shape[1]:
            action = bye + (1 if beliefs[lane].total <= limits.speak else 2)
        if not mask[lane, action]:  # a wish that the rules overlook: take the last action allowed
            action = bye - 1
            while action > bye - mask.shape[1] and not mask[lane, action]:
                action -= 1
        chosen[lane] = action % mask.shape[1]  # round to the lists, and last of all the goodbye


class Handcrafted:
    def __init__(self, index: Index, limits: Thresholds = Thresholds()) -> None:  # noqa: B008
        self._index, self._limits = index, limits

    @property
    def strategy(self) -> Strategy:
        return Strategy(self, usual_space(self._index))

    def act(self, seen: Observation) -> Array:
        chosen = np.empty(len(seen.mask), np.int64)
        _choose(seen.beliefs, seen.mask, self._index, self._limits, chosen)
        return chosen

    def arrays(self) -> dict[str, Array]:
        return {"thresholds": np.array(self._limits)}
