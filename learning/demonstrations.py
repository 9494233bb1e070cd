"""The system's side of a corpus, as the summary actions that a policy would have taken."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from learning.handcrafted import Handcrafted
from learning.pessimism import support_of
from woz_core.acts import LISTS, Act, Hypothesis
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue, SystemTurn, Turn
from woz_core.state import actions as kinds
from woz_core.state import belief as moves
from woz_core.state.codec import Vocabulary
from woz_core.state.coded import NONE
from woz_core.state.live import DialogueState
from woz_core.state.masks import LEAVING
from woz_core.state.situations import ACTION_OF, Support
from woz_core.state.space import RULED, Space, usual_space
from woz_core.state.summaries.shape import Observation

NO_ACTION = -1
_QUESTIONS = {"request": moves.ASK, "expl-conf": moves.CONFIRM, "select": moves.SELECT}
_OFFERS = [moves.OFFER, kinds.BY_CONSTRAINTS, kinds.BY_NAME]
_PLAIN = {
    "bye": [moves.BYE],
    "repeat": [moves.REPEAT],
    "reqmore": [moves.REQMORE],
    "welcomemsg": [moves.WELCOME, kinds.GREET],
}


class Decision[Seen](NamedTuple):
    seen: Seen  # what the caller's `look` made of the observation
    action: int  # NO_ACTION where the system did something that no allowed action does
    taken: int  # how many turns the user had taken
    turn: SystemTurn | None
    situation: tuple[int, int] | None  # the kinds of state and action, if a user's reply is known

    @property
    def unassisted(self) -> bool:
        return self.turn is None or self.turn.unassisted


class Demonstrations(NamedTuple):
    """One row for each decision."""

    subjects: Array
    dialogue: Array  # its place in the corpus
    turn: Array  # how many the user had taken
    features: Array
    mask: Array
    advice: Array  # what `handcrafted` would have done, in a summary that it knows
    action: Array  # NO_ACTION where the system did something that no allowed action does

    def part(self, rows: Array) -> Demonstrations:
        return Demonstrations(*(column[rows] for column in self))


def demonstrations(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], space: Space | None = None
) -> Demonstrations | None:
    return read_system_side(dialogues, vocabularies, space)[0]


def read_system_side(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], space: Space | None = None
) -> tuple[Demonstrations | None, Support]:
    """The decisions made unassisted, if any, and the support that all decisions give."""
    rows, situations = [], []
    for number, (dialogue, vocabulary) in enumerate(zip(dialogues, vocabularies, strict=True)):
        space = space or usual_space(vocabulary.index)
        rules = Handcrafted(vocabulary.index, space=space) if space.summary in RULED else None
        for decision in decisions(dialogue, vocabulary, space, partial(_look, rules)):
            situations += [decision.situation] if decision.situation else []
            if decision.unassisted:
                seen, action, taken, *_ = decision
                rows.append((dialogue.subject, number, taken, *seen, action))
    shown = Demonstrations(*map(np.array, zip(*rows, strict=True))) if rows else None
    return shown, support_of(situations)


def _look(rules: Handcrafted | None, seen: Observation) -> tuple[Array, Array, int]:
    return seen.features[0], seen.mask[0], rules.act(seen)[0] if rules else 0


def decisions[Seen](
    dialogue: Dialogue, vocabulary: Vocabulary, space: Space, look: Callable[[Observation], Seen]
) -> Iterator[Decision[Seen]]:
    """A decision counts if the turn before it is labelled."""
    state = DialogueState(vocabulary, space)
    numbers = {(kind, slot): n for n, (kind, slot) in enumerate(state.minds.actions[:2].T.tolist())}
    last: tuple[Seen, Array, int, bool] | None = None
    taken = 0

    def decide(readings: list[tuple[int, int]], turn: Turn | None) -> Decision[Seen]:
        assert last
        seen, mask, kind_of_state, unmatched = last
        known = [(k, numbers.get((k, slot), numbers.get((k, NONE)))) for k, slot in readings]
        allowed = [(kind, n) for kind, n in known if n is not None and mask[n]]
        kind, action = allowed[0] if allowed else (readings[0][0] if readings else None, NO_ACTION)
        types = {act.type for act in turn.system_acts} if turn else ()
        if "request" in types and "impl-conf" in types:
            kind = kinds.CONFREQ
        elif unmatched and kind in _OFFERS and "offer" in types:
            kind = kinds.RELAX
        telling = kind is not None and not (turn and turn.user and not turn.user.is_evidence)
        situation = (kind_of_state, int(ACTION_OF[kind])) if telling else None
        return Decision(seen, action, taken, turn.system if turn else None, situation)

    for turn in dialogue.turns:
        before = state.offer
        state.note(Turn(turn.system))
        if last and turn.system_acts:
            yield decide(_readings(turn.system_acts, state.offer == before, vocabulary), turn)
        last, taken = None, taken + bool(turn.user)
        if nbest := _as_heard(turn):
            state.hear(nbest)
            seen = state.observe()
            last = look(seen), seen.mask[0], state.situation, not state.has_match
    # A system that hangs up on hearing goodbye leaves no turn in the log.
    alone = not (dialogue.policy or dialogue.copilot)
    if last and alone and state.discourse["bye"] >= LEAVING:
        goodbye = decide([(moves.BYE, NONE)], None)
        yield from [goodbye] * (goodbye.action != NO_ACTION)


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
        return [(kinds.CONFREQ, NONE), (kinds.NARROW, NONE)] * ("impl-conf" in types) + questions
    elif types & {"offer", "inform"}:
        told = sum(act.type == "inform" for act in acts)
        likely = [moves.ANSWER, *_OFFERS] if told == 1 else [*_OFFERS, moves.ANSWER]
    else:
        likely = [kind for name in sorted(types) for kind in _PLAIN.get(name, ())]
    return [(kind, NONE) for kind in likely]
