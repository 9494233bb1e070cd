"""The system's side of a corpus, as the summary actions that a policy would have taken."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learning.handcrafted import Handcrafted
from woz_core.acts import Act, Hypothesis
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue, Turn
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.state.space import DEFAULT

NO_ACTION = -1
_CHOOSERS = ("wizard", "corpus", "simulator")  # not a script, nor a model that stood in
_QUESTIONS = {"request": "request", "expl-conf": "confirm", "select": "select"}


class Demonstrations(NamedTuple):
    """One row for each decision."""

    subjects: Array
    features: Array
    mask: Array
    advice: Array  # what `handcrafted` would have done
    action: Array  # NO_ACTION where the system did something that no allowed action does

    def part(self, rows: Array) -> "Demonstrations":
        return Demonstrations(*(column[rows] for column in self))


def demonstrations(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary]
) -> Demonstrations | None:
    """A decision counts if the turn before it is labelled. None if there is no such decision."""
    rows = []
    for dialogue, vocabulary in zip(dialogues, vocabularies, strict=True):
        state, rules = DialogueState(vocabulary), Handcrafted(vocabulary.index)
        numbers = {
            name: n for n, name in enumerate(DEFAULT.shape(vocabulary.domain.constraints).actions)
        }
        seen = None
        for turn in dialogue.turns:
            before = state.offer
            state.note(Turn(turn.system))
            if seen and turn.system and turn.system.acts and turn.system.origin in _CHOOSERS:
                names = _readings(turn.system_acts, state.offer == before, vocabulary)
                allowed = (numbers[n] for n in names if n in numbers and seen[1][numbers[n]])
                rows.append((dialogue.subject, *seen, next(allowed, NO_ACTION)))
            seen = None
            if nbest := _as_heard(turn):
                state.hear(nbest)
                now = state.observe()
                seen = now.features[0], now.mask[0], rules.act(now)[0]
        # A system that hangs up on hearing goodbye leaves no turn in the log.
        if seen and seen[1][numbers["bye"]]:
            rows.append((dialogue.subject, *seen, numbers["bye"]))
    return Demonstrations(*map(np.array, zip(*rows, strict=True))) if rows else None


def _as_heard(turn: Turn) -> Sequence[Hypothesis]:
    if not (user := turn.user):
        return ()
    if user.heard is not None:
        return user.heard or [Hypothesis(())]
    return () if user.understood is None else [Hypothesis(user.understood)]


def _readings(acts: Sequence[Act], same_entity: bool, vocabulary: Vocabulary) -> list[str]:
    """The actions that could have given these acts, likeliest first."""
    kinds, searched = {act.type for act in acts}, vocabulary.domain.searchable
    if kinds & {"canthelp", "canthelp.exception"} or ("offer" in kinds and not same_entity):
        return ["alternative", "offer"]
    if any(act.type == "inform" and act.slot not in searched for act in acts):
        return ["answer", "offer"]
    if questions := [f"{_QUESTIONS[a.type]}({a.slot})" for a in acts if a.type in _QUESTIONS]:
        return questions
    if kinds & {"offer", "inform"}:
        told = sum(act.type == "inform" for act in acts)
        return ["answer", "offer"] if told == 1 else ["offer", "answer"]
    return sorted(kinds)
