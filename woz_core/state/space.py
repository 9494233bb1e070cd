"""A tracker and a summary together: all that stands between the n-best lists and a policy."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from woz_core.compiled import Array
from woz_core.errors import WozlabError, require_choice
from woz_core.state.belief import Belief
from woz_core.state.index import Index
from woz_core.state.masks import action_table
from woz_core.state.summaries import SUMMARIES
from woz_core.state.summaries.shape import Observation, Shape
from woz_core.state.trackers import TRACKERS
from woz_core.state.trackers.evidence import Evidence
from woz_core.study.domain import Domain


class Space(NamedTuple):
    tracker: str = "focus-deny"
    summary: str = "slots"
    masks: bool = True
    weights: Array = np.zeros(0, np.float32)  # of a tracker that is fitted
    # For each slot, the share of users who constrain it, or if they cannot, who ask for it. With
    # these, offers and answers are thorough: they go by what users are likely to want.
    care: Array = np.zeros(0)
    most_apologies: int = 2  # of the same kind in a row; a question takes the next one's place
    heeds_refusals: bool = True  # a value that the user has refused leaves the matches

    def shape(self, constraints: Sequence[str]) -> Shape:
        return SUMMARIES[self.summary].shape(constraints)


DEFAULT = Space()
RULED = ("search", "slots", "lists")  # the summaries that the handcrafted rules can act in


def usual_space(domain: Domain | Index) -> Space:
    """That of `handcrafted`, `wizard`, `priority` and `random`, which need nothing fitted."""
    return Space(summary="lists") if domain.shown else DEFAULT


def best_summary(domain: Domain | Index) -> str:
    """The default of `tuned`, and of the learners that it suits."""
    return "lists" if domain.shown else "search"


def choose_space(
    domain: Domain, summary: str | None, tracker: str | None = None, masks: bool = True
) -> Space:
    summary = usual_space(domain).summary if summary is None else summary
    require_choice("summary", summary, SUMMARIES)
    if summary == "lists" and not domain.shown:
        raise WozlabError("The summary 'lists' needs the key `lists` in the study file. Add it.")
    tracker = SUMMARIES[summary].tracker if tracker is None else tracker
    require_choice("tracker", tracker, TRACKERS)
    return Space(tracker, summary, bool(masks))


@lru_cache
def _sizes(summary: str, constraints: int) -> tuple[int, Array]:
    shape = SUMMARIES[summary].shape([*map(str, range(constraints))])
    return shape.layout.features, action_table([*shape.actions.values()])


def action_kinds(space: Space, index: Index) -> Array:
    """Two rows: each action's kind, and its slot."""
    return _sizes(space.summary, index.constraints)[1][:2]


class Minds:
    """The system's side of some dialogues: many in the simulator, and one in a live session."""

    def __init__(self, space: Space, index: Index, lanes: int) -> None:
        self._space, self._index = space, index
        self._features, self.actions = _sizes(space.summary, index.constraints)
        self._track, memory, _ = TRACKERS[space.tracker]
        self._summarise = SUMMARIES[space.summary].summarise
        self.beliefs, self.memory = Belief.many(lanes), memory.many(lanes)
        self._evidence, fields = Evidence.one(), np.asarray(self.beliefs)
        fields["most_apologies"], fields["thorough"] = space.most_apologies, len(space.care) > 0
        fields["heeds_refusals"] = space.heeds_refusals
        fields["care"][:, : len(space.care)] = space.care

    def blank(self) -> Observation:
        lanes = len(self.beliefs)
        features = np.zeros((lanes, self._features), np.float32)
        return Observation(self.beliefs, features, np.ones((lanes, self.actions.shape[1]), bool))

    def track(self) -> None:
        """Take in each belief's last exchange."""
        self._track(self.beliefs, self.memory, self._evidence, self._index, self._space.weights)

    def observe(self, seen: Observation) -> Observation:
        self._summarise(self.beliefs, seen.features, seen.mask, self._index, self.actions)
        if not self._space.masks:
            seen.mask.fill(True)
        return seen

    def copy(self) -> Minds:
        twin = copy.copy(self)
        twin.beliefs, twin.memory = copy.copy(self.beliefs), copy.copy(self.memory)
        return twin
