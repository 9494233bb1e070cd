"""The one form that every user model takes, and drawing a move from it.

A user first may give up. Otherwise, with the context's `trust`, the move is drawn from a logistic
regression, and else from a plain table. The regression is kept as factors: one row for the context,
and one for each habit. So a turn costs a few multiplications, whatever was fitted.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from simulator.chance import Stream, draw, draw_tilted, uniform
from simulator.users import state
from simulator.users.moves import NUMBER
from simulator.users.state import MOST, MOVE_COUNT, NEEDS, PROMPTS, User, context
from woz_core.compiled import Array, kernel
from woz_core.compiled.bits import has, size
from woz_core.state import coded
from woz_core.state.coded import NONE

PATIENCE = 10  # annoyance is counted up to here
CURTLY, POLITELY = 1, 2  # the ways to give up
GIVING_UP = np.array([NONE, NUMBER["bye"], NUMBER["thankyou+bye"]])
_NEEDS = len(NEEDS)
CONTEXTS = (len(PROMPTS), len(NEEDS), MOST, MOST, state.OTHER + 1, 2)
MOVE_SHAPE = (*CONTEXTS, MOVE_COUNT)
SIZE_SHAPE = (2, MOST + 1, len(PROMPTS), MOST)

_TELLING = (coded.INFORM, coded.REQUEST, coded.REQALTS, coded.AFFIRM, coded.NEGATE, coded.THANKYOU)
HABITS = {
    "the system's act types": state.CUES,
    "the user's last act types": 2 ** len(_TELLING),
    "those before": 2 ** len(_TELLING),
    "silent turns": 4,
    "questions not yet asked, and one ignored": 6,
    "told to ask for another, and wanting one": 4,
    "has a fallback, and has left the first choice": 4,
    "refusals": 4,
    "setbacks": 6,
    "answers about the offer": 4,
    # New ones go last, as model files rely on the order.
    "constraints that were not said before the offer": 4,
    "other slots that were not spoken of before it": 4,
}
CUE = 0
_AT = (0, *accumulate(HABITS.values()))
HABIT_ROWS = _AT[-1]


class UserModel(NamedTuple):
    give_up: Array  # [situation, annoyance - 1, no or how]: asked after each setback
    trust: Array  # [*context]
    learned: Array  # [*context, move]
    habits: Array  # [row, move]
    move: Array  # [*context, move]
    size: Array  # [informs or requests, slots on the agenda, prompt, slots in the turn - 1]


class Tilt(NamedTuple):
    """Factors on a user model's odds, by which one member of the population differs from it."""

    give_up: Array  # [annoyance - 1, no or how]
    move: Array  # [situation, move]
    size: Array  # [informs or requests, slots in the turn - 1]


UNTILTED = Tilt(
    np.ones((PATIENCE, len(GIVING_UP)), np.float32),
    np.ones((len(PROMPTS) * _NEEDS, MOVE_COUNT), np.float32),
    np.ones((2, MOST), np.float32),
)


@kernel
def may_give_up(user: User) -> bool:
    return user.setback and state.need(user) < state.DONE


@kernel
def patience_context(user: User) -> tuple[int, int]:
    return user.prompt * _NEEDS + state.need(user), min(user.annoyance, PATIENCE) - 1


@kernel
def _telling(types: int) -> int:
    level = 0
    for kind in _TELLING:
        level = 2 * level + has(types, kind)
    return level


@kernel
def habit_rows(user: User) -> tuple[int, ...]:
    unasked, ignored = size(user.goal.wanted & ~user.ever_requested), user.requests & ~user.told
    return (
        _AT[0] + user.cue,
        _AT[1] + _telling(user.own_types),
        _AT[2] + _telling(user.earlier_types),
        _AT[3] + min(user.silences, 3),
        _AT[4] + 2 * min(unasked, 2) + (ignored != 0),
        _AT[5] + 2 * user.goal.alternative + user.seeks_another,
        _AT[6] + 2 * user.has_fallback + user.moved,
        _AT[7] + min(user.refusals, 3),
        _AT[8] + min(user.setbacks, 5),
        _AT[9] + min(size(user.told & user.goal.wanted), 3),
        _AT[10] + (user.offer != NONE) * min(1 + size(user.cared & ~user.said), 3),
        _AT[11] + (user.offer != NONE) * min(1 + size(user.free & ~user.said), 3),
    )


@kernel
def weigh_moves(user: User, model: UserModel, learned: Array) -> None:
    """Write each move's odds under the regression to `user.odds`."""
    a, b, c, d, e, f, g, h, i, j, k, m = habit_rows(user)
    rows = model.habits
    for n in range(MOVE_COUNT):  # in three passes, as LLVM vectorises no loop over so many rows
        user.odds[n] = learned[n] * rows[a, n] * rows[b, n] * rows[c, n] * rows[d, n] * rows[e, n]
    for n in range(MOVE_COUNT):
        user.odds[n] *= rows[f, n] * rows[g, n] * rows[h, n] * rows[i, n] * rows[j, n]
    for n in range(MOVE_COUNT):
        user.odds[n] *= rows[k, n] * rows[m, n]


@kernel
def choose_move(user: User, model: UserModel, tilt: Tilt, stream: Stream) -> int:
    situation, annoyance = patience_context(user)
    if may_give_up(user):
        way = draw_tilted(stream, model.give_up[situation, annoyance], tilt.give_up[annoyance])
        if way:
            return int(GIVING_UP[way])
    row = context(user)
    if model.trust[row] > 0 and uniform(stream) < model.trust[row]:
        weigh_moves(user, model, model.learned[row])
    else:
        table = model.move[row]
        for n in range(MOVE_COUNT):
            user.odds[n] = table[n]
    factors, total = tilt.move[situation], np.float32(0)
    for n in range(MOVE_COUNT):
        user.odds[n] *= factors[n]
    for n in range(0, MOVE_COUNT, 4):  # four at a time, so that no addition waits for the last
        total += (user.odds[n] + user.odds[n + 1]) + (user.odds[n + 2] + user.odds[n + 3])
    return draw(stream, user.odds, float(total))
