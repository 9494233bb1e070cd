"""The agenda user as someone to rehearse with: it reads a dialogue so far, and takes its turn."""

from collections.abc import Sequence

import numpy as np

from simulator.chance import Stream
from simulator.goals import as_goal
from simulator.users import moves, state
from simulator.users.agenda import agenda_user
from simulator.users.listening import listen
from simulator.users.model import UNTILTED, Tilt, UserModel, choose_move
from simulator.users.state import User
from woz_core.acts import Act
from woz_core.compiled import entry
from woz_core.corpus.records import Task, Turn
from woz_core.state.codec import Codec, Vocabulary
from woz_core.state.coded import CodedTurn
from woz_core.state.index import Index


@entry
def _respond(
    user: User,
    model: UserModel,
    tilt: Tilt,
    index: Index,
    stream: Stream,
    turn: CodedTurn,
    first: bool,
) -> None:
    """Replace the system's `turn` with the user's reply."""
    if first:
        state.begin(user, index)
    listen(user, index, turn)
    user.setback = False  # a rehearsal should not end because the wizard is learning
    move = choose_move(user, model, tilt, stream)
    moves.speak(user, model.size, tilt.size, index, move, stream, turn)
    moves.as_choice(user, turn)
    state.remember(user, index, turn)


def next_acts(
    vocabulary: Vocabulary, task: Task, turns: Sequence[Turn], seed: int
) -> tuple[Act, ...]:
    """The reply to the last system turn. The seed repeats the earlier replies, so none is kept."""
    codec, user, stream, scratch = Codec(vocabulary), User.one(), Stream.one(), CodedTurn.one()
    user.goal, stream.state = as_goal(task, vocabulary, codec), np.uint64(seed)
    for number, turn in enumerate(turns):
        codec.write_system(scratch, turn, user.offer)
        _respond(user, agenda_user(), UNTILTED, vocabulary.index, stream, scratch, number == 0)
    return codec.read_heard(scratch)[0].acts
