"""The system's side of a corpus, as the summary actions that a policy would have taken."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from learning.handcrafted import Handcrafted
from woz_core.acts import Act, Hypothesis
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue, Turn
from woz_core.state import actions as kinds
from woz_core.state import belief as moves
from woz_core.state.codec import Vocabulary
from woz_core.state.coded import NONE
from woz_core.state.live import DialogueState
from woz_core.state.masks import LEAVING
from woz_core.state.space import DEFAULT, Space

NO_ACTION = -1
_CHOOSERS = ("wizard", "corpus", "simulator")  # not a script, nor a model that stood in
_QUESTIONS = {"request": moves.ASK, "expl-conf": moves.CONFIRM, "select": moves.SELECT}
_OFFERS = [moves.OFFER, kinds.BY_CONSTRAINTS, kinds.BY_NAME]
_PLAIN = {
    "bye": [moves.BYE],
    "repeat": [moves.REPEAT],
    "reqmore": [moves.REQMORE],
    "welcomemsg": [moves.WELCOME, kinds.GREET],
}


class Demonstrations(NamedTuple):
    """One row for each decision."""

    subjects: Array
    dialogue: Array  # its place in the corpus
    turn: Array  # how many the user had taken
    features: Array
    mask: Array
    advice: Array  # what `handcrafted` would have done, in the `slots` summary
    action: Array  # NO_ACTION where the system did something that no allowed action does

    def part(self, rows: Array) -> "Demonstrations":
        return Demonstrations(*(column[rows] for column in self))


def demonstrations(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], space: Space = DEFAULT
) -> Demonstrations | None:
    """A decision counts if the turn before it is labelled. None if there is no such decision."""
    rows = [
        (dialogue.subject, number, *decision)
        for number, (dialogue, vocabulary) in enumerate(zip(dialogues, vocabularies, strict=True))
        for decision in _decisions(dialogue, vocabulary, space)
    ]
    return Demonstrations(*map(np.array, zip(*rows, strict=True))) if rows else None


def _decisions(
    dialogue: Dialogue, vocabulary: Vocabulary, space: Space
) -> Iterator[tuple[int, Array, Array, int, int]]:
    state, rules = DialogueState(vocabulary, space), Handcrafted(vocabulary.index)
    numbers = {(kind, slot): n for n, (kind, slot) in enumerate(state.minds.actions[:2].T.tolist())}
    seen, taken = None, 0

    def first_allowed(readings: list[tuple[int, int]], mask: Array) -> int:
        actions = (numbers.get(r, numbers.get((r[0], NONE), NO_ACTION)) for r in readings)
        return next((n for n in actions if n != NO_ACTION and mask[n]), NO_ACTION)

    for turn in dialogue.turns:
        before = state.offer
        state.note(Turn(turn.system))
        if seen and turn.system and turn.system.acts and turn.system.origin in _CHOOSERS:
            readings = _readings(turn.system_acts, state.offer == before, vocabulary)
            yield taken, *seen, first_allowed(readings, seen[1])
        seen, taken = None, taken + bool(turn.user)
        if nbest := as_heard(turn):
            state.hear(nbest)
            now = state.observe()
            seen = (
                now.features[0],
                now.mask[0],
                rules.act(now)[0] if space.summary == "slots" else 0,
            )
    # A system that hangs up on hearing goodbye leaves no turn in the log.
    if seen and state.discourse["bye"] >= LEAVING:
        bye = first_allowed([(moves.BYE, NONE)], seen[1])
        if bye != NO_ACTION:
            yield taken, *seen, bye


def as_heard(turn: Turn) -> Sequence[Hypothesis]:
    if not (user := turn.user):
        return ()
    if user.heard is not None:
        return user.heard or [Hypothesis(())]
    return () if user.understood is None else [Hypothesis(user.understood)]


def _readings(acts: Sequence[Act], same_entity: bool, words: Vocabulary) -> list[tuple[int, int]]:
    """The kinds and slots of the actions that could have given these acts, likeliest first."""
    types, searched = {act.type for act in acts}, words.domain.searchable
    questions = [
        (_QUESTIONS[act.type], words.slots.get(act.slot or "", NONE))
        for act in acts
        if act.type in _QUESTIONS
    ]
    if types & {"canthelp", "canthelp.exception"} or ("offer" in types and not same_entity):
        likely = [moves.ALTERNATIVE, *_OFFERS]
    elif any(act.type == "inform" and act.slot not in searched for act in acts):
        likely = [moves.ANSWER, *_OFFERS]
    elif questions:
        return [(kinds.CONFREQ, NONE)] * ("impl-conf" in types) + questions
    elif types & {"offer", "inform"}:
        told = sum(act.type == "inform" for act in acts)
        likely = [moves.ANSWER, *_OFFERS] if told == 1 else [*_OFFERS, moves.ANSWER]
    else:
        likely = [kind for name in sorted(types) for kind in _PLAIN.get(name, ())]
    return [(kind, NONE) for kind in likely]
