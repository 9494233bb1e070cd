"""The system's side of a corpus, as the summary actions that a policy would have taken."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from learning.handcrafted import Handcrafted
from woz_core.acts import LISTS, Act, Hypothesis
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue, SystemTurn, Turn
from woz_core.state import actions as kinds
from woz_core.state import belief as moves
from woz_core.state.codec import Vocabulary
from woz_core.state.coded import NONE
from woz_core.state.live import DialogueState
from woz_core.state.masks import LEAVING
from woz_core.state.space import RULED, Space, usual_space
from woz_core.state.summaries.shape import Observation

NO_ACTION = -1
Seen = TypeVar("Seen")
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
    advice: Array  # what `handcrafted` would have done, in a summary that it knows
    action: Array  # NO_ACTION where the system did something that no allowed action does

    def part(self, rows: Array) -> "Demonstrations":
        return Demonstrations(*(column[rows] for column in self))


def demonstrations(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], space: Space | None = None
) -> Demonstrations | None:
    """A decision counts if the turn before it is labelled. None if there is no such decision."""
    rows = []
    for number, (dialogue, vocabulary) in enumerate(zip(dialogues, vocabularies, strict=True)):
        space = space or usual_space(vocabulary.index)
        look = partial(_look, Handcrafted(vocabulary.index) if space.summary in RULED else None)
        for seen, action, taken, _ in decisions(dialogue, vocabulary, space, look):
            rows.append((dialogue.subject, number, taken, *seen, action))
    return Demonstrations(*map(np.array, zip(*rows, strict=True))) if rows else None


def _look(rules: Handcrafted | None, seen: Observation) -> tuple[Array, Array, int]:
    return seen.features[0], seen.mask[0], rules.act(seen)[0] if rules else 0


def decisions(
    dialogue: Dialogue, vocabulary: Vocabulary, space: Space, look: Callable[[Observation], Seen]
) -> Iterator[tuple[Seen, int, int, SystemTurn | None]]:
    """Those made unassisted: what `look` saw, the action, the user's turns so far, and the turn."""
    state = DialogueState(vocabulary, space)
    numbers = {(kind, slot): n for n, (kind, slot) in enumerate(state.minds.actions[:2].T.tolist())}
    last: tuple[Seen, Array] | None = None
    taken = 0

    def first_allowed(readings: list[tuple[int, int]], mask: Array) -> int:
        actions = (numbers.get(r, numbers.get((r[0], NONE), NO_ACTION)) for r in readings)
        return next((n for n in actions if n != NO_ACTION and mask[n]), NO_ACTION)

    for turn in dialogue.turns:
        before = state.offer
        state.note(Turn(turn.system))
        if last and turn.system and turn.system.acts and turn.system.unassisted:
            readings = _readings(turn.system_acts, state.offer == before, vocabulary)
            yield last[0], first_allowed(readings, last[1]), taken, turn.system
        last, taken = None, taken + bool(turn.user)
        if nbest := _as_heard(turn):
            state.hear(nbest)
            seen = state.observe()
            last = look(seen), seen.mask[0]
    # A system that hangs up on hearing goodbye leaves no turn in the log.
    alone = not (dialogue.policy or dialogue.copilot)
    leaving = alone and state.discourse["bye"] >= LEAVING
    if last and leaving and (bye := first_allowed([(moves.BYE, NONE)], last[1])) != NO_ACTION:
        yield last[0], bye, taken, None


def _as_heard(turn: Turn) -> Sequence[Hypothesis]:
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
    if types & {*LISTS}:
        likely = [kinds.SHOW if "show" in types else kinds.SPEAK]
    elif types & {"canthelp", "canthelp.exception"} or ("offer" in types and not same_entity):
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
