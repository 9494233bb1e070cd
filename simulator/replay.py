"""A corpus as its users lived it: each turn's context, move and errors, and each outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from simulator.channel.model import Transmission
from simulator.goals import Goal, as_goal
from simulator.users import state
from simulator.users.fitting import Observed, read_move, situation
from simulator.users.state import User
from woz_core.acts import Hypothesis
from woz_core.compiled import entry
from woz_core.corpus.records import Dialogue, Task, Turn
from woz_core.state import coded
from woz_core.state.codec import Codec, Vocabulary
from woz_core.state.coded import CodedTurn

_begin = entry(state.begin)
_listen = entry(state.listen)
_remember = entry(state.remember)
_satisfied = entry(state.satisfied)


@dataclass
class Evidence:
    goals: list[Goal] = field(default_factory=list)
    turns: list[Observed] = field(default_factory=list)
    transmissions: list[Transmission] = field(default_factory=list)
    successes: list[bool | None] = field(default_factory=list)  # None where nobody can say


def replay(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], outcomes_only: bool = False
) -> Evidence:
    """Each dialogue comes with the table that it ran on. For fitting, all need the same slots."""
    evidence = Evidence()
    user, scratch = User.one(), CodedTurn.one()
    for number, (dialogue, vocabulary) in enumerate(zip(dialogues, vocabularies, strict=True)):
        codec = Codec(vocabulary)
        user.goal = goal = as_goal(dialogue.task or Task({}), vocabulary, codec)
        if dialogue.task and dialogue.task.constraints:
            evidence.goals.append(goal)
        _begin(user, vocabulary.index)
        success = None
        for turn in dialogue.turns:
            codec.write_system(scratch, turn, user.offer)
            _listen(user, vocabulary.index, scratch)
            if turn.user and turn.user.acts is not None:
                if not outcomes_only:
                    _observe(evidence, number, turn, user, vocabulary, codec)
                codec.write_heard(scratch, [Hypothesis(turn.user.acts)])
                _remember(user, vocabulary.index, scratch)
            # What the system says to someone who has left changes nothing.
            if not user.goodbyes:
                success = None
            elif success is None:
                success = _satisfied(user, vocabulary.index)
        success = _satisfied(user, vocabulary.index) if success is None else success
        judged = dialogue.can_be_judged and dialogue.verdict is None
        evidence.successes.append(success if judged else dialogue.verdict)
    return evidence


def _observe(
    evidence: Evidence, dialogue: int, turn: Turn, user: User, vocabulary: Vocabulary, codec: Codec
) -> None:
    assert turn.user
    before, index = situation(user), vocabulary.index
    rows = codec.user_rows(turn.user.acts or ())
    reading = read_move(rows, before, index)
    if reading and reading.exact and turn.user.heard is not None:
        nbest = sorted(turn.user.heard, key=lambda hypothesis: -hypothesis.score)
        heard = [(codec.user_rows(hypothesis.acts), hypothesis.score) for hypothesis in nbest]
        evidence.transmissions.append(
            Transmission(dialogue, before.asked, reading, heard, vocabulary.held)
        )
    wants = user.wants
    strays = any(
        kind == coded.INFORM and 0 <= slot < index.constraints and value != wants[slot]
        for kind, slot, value in rows
    )
    gave_up = before.may_give_up and any(kind == coded.BYE for kind, _, _ in rows)
    evidence.turns.append(Observed(before, None if strays else reading, gave_up))
