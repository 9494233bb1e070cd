"""A tracker and a summary together: all that stands between the n-best lists and a policy."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from woz_core.compiled import Array
from woz_core.errors import WozlabError, require_choice
from woz_core.state.belief import PLAUSIBLE, Belief
from woz_core.state.index import Index
from woz_core.state.masks import action_table
from woz_core.state.summaries import SUMMARIES
from woz_core.state.summaries.shape import Observation, Shape
from woz_core.state.trackers import TRACKERS
from woz_core.state.trackers.evidence import Evidence
from woz_core.study.domain import Domain


class Realisation(NamedTuple):
    """How a summary action becomes full acts. A policy's file keeps the one it was trained with."""

    most_apologies: int = 2  # of the same kind in a row; a question takes the next one's place
    extra_slots: int = 0  # that an offer may name besides those of the query
    least_request: float = PLAUSIBLE  # an answer covers every request that is this likely
    picks: bool = False  # the match likeliest to fit, and not the first in the table


THOROUGH = Realisation(extra_slots=3, least_request=0.1, picks=True)


class Space(NamedTuple):
    tracker: str = "focus-deny"
    summary: str = "slots"
    masks: bool = True
    weights: Array = np.zeros(0, np.float32)  # of a tracker that is fitted
    realisation: Realisation = Realisation()
    care: Array = np.zeros(0)  # for each constraint slot, the share of users who constrain it

    def shape(self, constraints: Sequence[str]) -> Shape:
        return SUMMARIES[self.summary].shape(constraints)


DEFAULT = Space()
RULED = ("search", "slots", "lists")  # the summaries that the handcrafted rules can act in


def usual_space(domain: Domain | Index) -> Space:
    """That of `handcrafted`, `wizard`, `priority` and `random`."""
    return Space(summary="lists") if domain.shown else DEFAULT


def best_summary(domain: Domain | Index) -> str:
    """The default of `tuned`, and of the learners that it suits."""
    return "lists" if domain.shown else "search"


def choose_space(
    domain: Domain, summary: str | None, tracker: str | None = None, masks: bool = True
) -> Space:
    summary = best_summary(domain) if summary is None else summary
    require_choice("summary", summary, SUMMARIES)
    if summary == "lists" and not domain.shown:
        raise WozlabError("The summary 'lists' needs the key `lists` in the study file. Add it.")
    tracker = SUMMARIES[summary].tracker if tracker is None else tracker
    require_choice("tracker", tracker, TRACKERS)
    return Space(tracker, summary, bool(masks), realisation=THOROUGH)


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
        for name, setting in space.realisation._asdict().items():
            fields[name] = setting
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

    def copy(self) -> "Minds":
        twin = copy.copy(self)
        twin.beliefs, twin.memory = copy.copy(self.beliefs), copy.copy(self.memory)
        return twin
