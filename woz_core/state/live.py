"""One live dialogue's state: the compiled functions on a single lane, spoken to in words."""

import copy
from collections.abc import Sequence

import numpy as np

from woz_core.acts import Act, Hypothesis, resolve_this
from woz_core.compiled import entry
from woz_core.corpus.records import Turn
from woz_core.state import actions
from woz_core.state.belief import METHODS, PLAUSIBLE, Belief, note_system
from woz_core.state.codec import Codec, Vocabulary
from woz_core.state.coded import NONE
from woz_core.state.doubts import rules_out
from woz_core.state.index import SEARCHABLE, find
from woz_core.state.situations import state_of
from woz_core.state.space import DEFAULT, Minds, Space
from woz_core.state.summaries.shape import Observation

_greet = entry(actions.greet)
_perform = entry(actions.perform)
_note_system = entry(note_system)
_rules_out = entry(rules_out)
_state_of = entry(state_of)


class DialogueState:
    """Acts must have passed `Domain.check`, since compiled code checks nothing."""

    def __init__(self, vocabulary: Vocabulary, space: Space = DEFAULT) -> None:
        self._index, self._domain = vocabulary.index, vocabulary.domain
        self.minds, self.codec = Minds(space, self._index, 1), Codec(vocabulary)
        self._belief = Belief.at(self.minds.beliefs, 0)
        _greet(self._belief, self._index)
        self.system_acts = self.codec.read_system(self._belief.system)

    def hear(self, nbest: Sequence[Hypothesis]) -> None:
        resolved = [Hypothesis(resolve_this(h.acts, self.system_acts), h.score) for h in nbest]
        self.codec.write_heard(self._belief.heard, resolved)
        self.minds.track()

    def perform(self, action: int) -> None:
        """Take a policy's summary action. `system_acts` then holds what it stands for."""
        _perform(self._belief, self._index, *self.minds.actions[:2, action].tolist())
        self.system_acts = self.codec.read_system(self._belief.system)

    def note(self, turn: Turn) -> None:
        """Take in a turn that a wizard held, as far as it is labelled."""
        self.system_acts = turn.system_acts
        self.codec.write_system(self._belief.system, turn, self._belief.offer)
        _note_system(self._belief, self._index)
        if turn.user and turn.user.understood is not None:
            self.hear([Hypothesis(turn.user.understood)])

    def copy(self) -> DialogueState:
        twin = copy.copy(self)
        twin.minds = self.minds.copy()
        twin._belief = Belief.at(twin.minds.beliefs, 0)
        return twin

    def observe(self) -> Observation:
        return self.minds.observe(self.minds.blank())

    def matches(self) -> list[int]:
        """The rows of all entities that fit the query."""
        found = np.empty(len(self._domain.entities), np.int64)
        return list(found[: find(self._index, self._belief.query, found)].tolist())

    @property
    def has_match(self) -> bool:
        return bool(self._belief.matches)

    @property
    def situation(self) -> int:
        """The kind of state, as its place in `situations.STATES`."""
        return _state_of(self._belief, self._index)

    @property
    def offer(self) -> int | None:
        """The row of the entity under discussion."""
        return None if self._belief.offer == NONE else int(self._belief.offer)

    @property
    def listed(self) -> list[int]:
        """The rows on the last list, in its order."""
        return list(self._belief.items[: self._belief.listed].tolist())

    @property
    def offered(self) -> set[int]:
        return set(self._belief.offered[: self._belief.offers].tolist())

    @property
    def candidate(self) -> int | None:
        """The entity that the system would most likely talk about next."""
        belief = self._belief
        keeps = belief.offer_fits and belief.reqalts < PLAUSIBLE
        rows = (
            belief.chosen,
            belief.offer if keeps or not belief.searched else NONE,
            belief.fresh,
            belief.best,
            belief.offer,
        )
        return next((int(row) for row in rows if row != NONE), None)

    @property
    def goal(self) -> dict[str, dict[str, float]]:
        """For each slot that was mentioned, its values' probabilities, highest first."""
        rows = zip(self._domain.searchable, self._belief.values, self._belief.p, strict=False)
        return {
            slot: {self.codec.word(v): float(q) for v, q in zip(values, p, strict=True) if q > 0}
            for slot, values, p in rows
            if p[0] > 0
        }

    @property
    def query(self) -> dict[str, str]:
        """The values that the system would search by."""
        rows = zip(self._domain.searchable, self._belief.query, strict=False)
        return {slot: self.codec.word(value) for slot, value in rows if value != NONE}

    @property
    def refused(self) -> dict[str, list[str]]:
        """The values that the user has ruled out, by slot. No match has any of them."""
        refused: dict[str, list[str]] = {}
        for slot, value in self._refusals():
            refused.setdefault(slot, []).append(self.codec.word(value))
        return refused

    @property
    def exceptions(self) -> list[Act]:
        """The refused values that "nothing fits" must name, as some entity fits but for them."""
        return [
            Act("canthelp.exception", slot, self.codec.word(value))
            for slot, value in self._refusals()
            if _rules_out(self._belief, self._index, value)
        ]

    def _refusals(self) -> list[tuple[str, int]]:
        heeded = self._belief.query[SEARCHABLE:].tolist()
        heeded = heeded[: heeded.index(NONE)]
        known = np.asarray(self._belief.refusals)[: self._belief.refusal_count].tolist()
        return [(self._domain.slots[slot], value) for slot, value, _ in known if value in heeded]

    @property
    def requested(self) -> dict[str, float]:
        """The slots that the user has asked for and not yet been told."""
        rows = zip(self._domain.slots, self._belief.requested, strict=False)
        return {slot: float(p) for slot, p in rows if p > 0}

    @property
    def method(self) -> dict[str, float]:
        """How the user searches, in DSTC's words."""
        known = dict(zip(METHODS, self._belief.method.tolist(), strict=True))
        return known | {"none": max(0.0, 1 - sum(known.values()))}

    @property
    def discourse(self) -> dict[str, float]:
        belief = self._belief
        wishes = (belief.bye, belief.restart, belief.again, belief.more)
        return dict(zip(("bye", "restart", "repeat", "more"), map(float, wishes), strict=True))
