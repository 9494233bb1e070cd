"""A recorded dialogue through the very tracker that a policy uses."""

from collections.abc import Iterator
from typing import cast

from msgspec.structs import replace

from learning.tracking.hearing import Hearing
from woz_core.acts import Act, Hypothesis
from woz_core.compiled import Records
from woz_core.corpus.records import Dialogue, Turn
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.state.space import Space
from woz_core.state.trackers.history import History


def history_of(state: DialogueState) -> History:
    return History.at(cast("Records[History]", state.minds.memory), 0)


def _without(kind: str, acts: tuple[Act, ...]) -> tuple[Act, ...]:
    return tuple(act for act in acts if act.type != kind)


def play(
    dialogue: Dialogue, hearing: Hearing, vocabulary: Vocabulary, space: Space
) -> Iterator[DialogueState]:
    """The one state, after each of the user's turns.

    DSTC's goal labels outlast a restart and a second welcome, so the tracker hears of neither.
    """
    state, heard = DialogueState(vocabulary, space), iter(hearing)
    words = history_of(state).words if space.tracker == "learned" else None
    for turn in dialogue.turns:
        said = _without("welcomemsg", turn.system_acts)
        state.note(Turn(turn.system and replace(turn.system, acts=said)))
        if turn.user:
            nbest, read = next(heard)
            if words is not None:
                state.codec.write_heard(words, read)
            state.hear([Hypothesis(_without("restart", h.acts), h.score) for h in nbest])
            yield state
