"""A corpus as its users lived it: each turn's context, move and errors, and each outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from simulator.channel.model import Transmission
from simulator.goals import Goal, as_goal
from simulator.reward import Course
from simulator.users import state
from simulator.users.detours import detours_in
from simulator.users.listening import listen
from simulator.users.model import CURTLY, POLITELY
from simulator.users.observations import Observed, situation
from simulator.users.reading import as_moves_see, read_move, types_of
from simulator.users.state import User
from woz_core.acts import Hypothesis
from woz_core.compiled import entry
from woz_core.corpus.records import Dialogue, Task, UserTurn
from woz_core.limits import MAX_LIST
from woz_core.state import coded
from woz_core.state.codec import Codec, Row, Vocabulary
from woz_core.state.coded import CodedTurn
from woz_core.state.index import holds

Place = tuple[str, int]  # a dialogue's id, and the number of one of its turns
Readings = Mapping[Place, Sequence[Hypothesis]]  # what an understander made of turns new to it

_begin = entry(state.begin)
_listen = entry(listen)
_remember = entry(state.remember)
_succeeded = entry(state.succeeded)
_holds = entry(holds)


@dataclass
class Evidence:
    goals: list[Goal] = field(default_factory=list)
    turns: list[Observed] = field(default_factory=list)
    transmissions: list[Transmission] = field(default_factory=list)
    successes: list[bool | None] = field(default_factory=list)  # None where nobody can say
    courses: list[Course] = field(default_factory=list)
    detours: list[tuple[int, int]] = field(default_factory=list)

    def __iadd__(self, other: Evidence) -> Evidence:
        heard = [t._replace(dialogue=t.dialogue + len(self.successes)) for t in other.transmissions]
        for name, part in (vars(other) | {"transmissions": heard}).items():
            getattr(self, name).extend(part)
        return self


def replay(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], outcomes_only: bool = False
) -> Evidence:
    """Each dialogue comes with the table that it ran on. For fitting, all need the same slots."""
    replayer = _Replayer(outcomes_only, {})
    for dialogue, vocabulary in zip(dialogues, vocabularies, strict=True):
        replayer.run(dialogue, vocabulary)
    return replayer.evidence


def replay_each(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], readings: Readings
) -> Iterator[Evidence]:
    """Any `readings` take the place of all the n-best lists that the corpus has."""
    replayer = _Replayer(False, readings)
    for dialogue, vocabulary in zip(dialogues, vocabularies, strict=True):
        replayer.evidence = Evidence()
        replayer.run(dialogue, vocabulary)
        yield replayer.evidence


class _Replayer:
    def __init__(self, outcomes_only: bool, readings: Readings) -> None:
        self.evidence, self._outcomes_only, self._readings = Evidence(), outcomes_only, readings
        self._users, self._scratch = User.many(1), CodedTurn.one()
        self._user = User.at(self._users, 0)

    def run(self, dialogue: Dialogue, vocabulary: Vocabulary) -> None:
        user, scratch, index, codec = self._user, self._scratch, vocabulary.index, Codec(vocabulary)
        user.goal = goal = as_goal(dialogue.task or Task({}), vocabulary, codec)
        if dialogue.task and dialogue.task.constraints:
            self.evidence.goals.append(goal)
        _begin(user, index)
        costs, lists = (0, 0), list[tuple[bool, int]]()
        said: list[Row] = []
        for number, turn in enumerate(dialogue.turns):
            codec.write_system(scratch, turn, user.offer)
            _listen(user, index, scratch)
            if turn.user and not self._outcomes_only:
                costs = int(user.setbacks), int(user.confirmations)
                lists += [(bool(user.on_screen), min(int(user.listed), MAX_LIST))] * bool(
                    user.listed
                )
            if turn.user and turn.user.acts is not None:
                if turn.user.is_evidence and not self._outcomes_only:
                    heard = self._as_heard(turn.user, (dialogue.id, number))
                    self._observe(dialogue, heard, vocabulary, codec)
                codec.write_heard(scratch, [Hypothesis(turn.user.acts)])
                _remember(user, index, scratch)
                said += codec.user_rows(turn.user.acts)
        success = dialogue.verdict
        if success is None and dialogue.can_be_judged:
            success = _succeeded(user, index)
        self.evidence.successes.append(success)
        if not self._outcomes_only:
            misheard = sum(bool(turn.misheard) for turn in dialogue.user_turns)
            course = Course(bool(success), len(dialogue.user_turns), misheard, *costs, lists)
            self.evidence.courses.append(course)
            if success is not None and goal.solvable:
                for slot in range(index.constraints):
                    values = [v for kind, own, v in said if (kind, own) == (coded.INFORM, slot)]
                    card = int(goal.first[slot]), int(goal.final[slot])
                    offer, last = int(user.offer), int(user.wants[slot])
                    settled = not success and offer != coded.NONE and _holds(index, offer, last)
                    self.evidence.detours += detours_in(*card, values, settled)

    def _as_heard(self, turn: UserTurn, place: Place) -> UserTurn:
        if not self._readings:
            return turn
        nbest = self._readings.get(place)
        return replace(turn, heard=None if nbest is None else tuple(nbest), heard_origin="model")

    def _observe(self, dialogue: Dialogue, turn: UserTurn, words: Vocabulary, codec: Codec) -> None:
        before, rows = situation(self._user), as_moves_see(codec.user_rows(turn.acts or ()))
        types = types_of(rows)
        reading = read_move(rows, before.asked, before.unverified, words.index)
        if reading and turn.heard is not None:
            nbest = sorted(turn.heard, key=lambda hypothesis: -hypothesis.score)
            heard = [(as_moves_see(codec.user_rows(h.acts)), h.score) for h in nbest]
            number, wrong = len(self.evidence.successes), bool(turn.misheard)
            self.evidence.transmissions.append(
                Transmission(number, before.asked, reading, heard, wrong, words.held)
            )
        gave_up = 0
        if before.may_give_up and types >> coded.BYE & 1:
            gave_up = POLITELY if types >> coded.THANKYOU & 1 else CURTLY
        record = np.asarray(self._users).tobytes()
        self.evidence.turns.append(
            Observed(dialogue.subject, record, before, rows, types, reading, gave_up)
        )
