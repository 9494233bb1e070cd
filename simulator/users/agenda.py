"""The agenda-based user (after Schatzmann et al. 2007), written as tables.

It serves where there is no corpus, and it is the prior of every fitted user. Its zeros mark the
moves that a user has no reason to make.
"""

from functools import cache
from itertools import product

import numpy as np

from simulator.tables import normalised
from simulator.users import state as s
from simulator.users.model import HABIT_ROWS, MOVE_SHAPE, PATIENCE, SIZE_SHAPE, UserModel
from simulator.users.moves import NUMBER
from woz_core.compiled import Array

_LEAVING = {"thankyou+bye": 0.8, "bye": 0.2}
_PURSUING = {
    s.STATE: {"inform": 1.0},
    s.WAIT: {"inform": 1.0},
    s.CORRECT: {"inform": 0.6, "reqalts+inform": 0.2, "negate+inform": 0.1, "reqalts": 0.05},
    s.VERIFY: {"inform": 0.3, "confirm": 0.2, "check": 0.15},
    s.ANOTHER: {"reqalts": 1.0},
    s.ASK: {"request": 0.97, "reqalts": 0.03},
    s.DONE: _LEAVING | {"thankyou": 0.03, "reqalts": 0.02},
    s.REFUSED: _LEAVING,
}
_CARELESS = {s.CORRECT: 0.08, s.VERIFY: 0.35}  # goes on as if the offer were known to fit
_ANSWERING = {
    s.ASKS_CARED: {"inform": 1.0},
    s.ASKS_FREE: {"inform": 1.0},
    s.SELECTS: {"inform": 1.0},
    s.CONFIRMS_RIGHT: {"affirm": 0.85, "affirm+inform": 0.15},
    s.CONFIRMS_WRONG: {"negate+inform": 0.5, "negate": 0.25, "inform": 0.25},
    s.REFUSES_WRONG: {"inform": 0.8, "negate+inform": 0.2},
    s.LISTS_NONE: {"inform": 0.8, "negate+inform": 0.2},
    s.SPEAKS: {"affirm": 0.9, "inform": 0.1},
    s.SHOWS: {"affirm": 0.9, "inform": 0.1},
}
_REPEATING = {  # by the user's last move
    s.INFORMED: "inform",
    s.REQUESTED: "request",
    s.WANTED_ANOTHER: "reqalts",
    s.OTHER: "ack",
}
REPEATS = 0.9  # the share of requests to repeat that are taken at their word
# The parts of a context that the rules go by: the prompt, the need, open questions, the last move.
_DECIDING = [*product(*(range(MOVE_SHAPE[axis]) for axis in (0, 1, 3, 4)))]
_SLIP = 1e-6  # for moves that fit the goal but that this user does not make: a corpus may show them


def _consistent(prompt: int, need: int, waiting: int) -> list[str]:
    """The moves that do not contradict the goal, or what the user knows."""
    moves = ["null", "hello", "ack", "thankyou"]
    if need != s.REFUSED:
        moves += ["inform", "hello+inform", "reqalts+inform"]
    if prompt in (s.ASKS_CARED, s.ASKS_FREE, s.SELECTS, s.CONFIRMS_RIGHT, s.CONFIRMS_WRONG):
        moves += ["aside"]
    if prompt in (s.CONFIRMS_RIGHT, s.SPEAKS, s.SHOWS) or (prompt == s.REQMORE and need < s.DONE):
        moves += ["affirm", "affirm+inform"]
    wrong = prompt in (s.CONFIRMS_WRONG, s.REFUSES_WRONG, s.LISTS_NONE)
    if wrong or (prompt, need) == (s.OFFERS, s.CORRECT):
        moves += ["negate", "negate+inform"]
    if s.CORRECT <= need <= s.DONE:
        moves += ["reqalts", "request"]
    if need == s.VERIFY:
        moves += ["check", "confirm"]
    if need >= s.DONE or (s.CORRECT <= need <= s.ANOTHER and not waiting):
        moves += [*_LEAVING, *["negate"] * (prompt == s.REQMORE)]
    return moves


def _preferred(prompt: int, need: int, waiting: int, last: int) -> dict[str, float]:
    if need < s.DONE and prompt in _ANSWERING:
        return _ANSWERING[prompt]
    if (prompt, need) == (s.REFUSES_RIGHT, s.STATE):
        return {"inform": 0.5, "reqalts+inform": 0.5}
    weights = dict(_PURSUING[need])
    if need in _CARELESS:
        weights["request" if waiting else "thankyou+bye"] = _CARELESS[need]
    if prompt == s.OPEN and need <= s.WAIT:
        weights = {"inform": 0.6, "hello+inform": 0.2, "hello": 0.2}
    if prompt in (s.OFFERS, s.STAYS) and s.VERIFY <= need < s.DONE:
        weights |= {"ack": 0.03, "thankyou": 0.03}
    if prompt == s.PARDON and _REPEATING.get(last) in _consistent(prompt, need, waiting):
        again = _REPEATING[last]
        weights[again] = weights.get(again, 0.0) + REPEATS / (1 - REPEATS)
    return weights


@cache
def agenda_user() -> UserModel:
    move = np.zeros(MOVE_SHAPE)
    for prompt, need, waiting, last in _DECIDING:
        weights = _LEAVING
        if need != s.LEAVE:
            slips = dict.fromkeys(_consistent(prompt, need, waiting), _SLIP)
            weights = slips | {"null": 0.02} | _preferred(prompt, need, waiting, last)
        row = np.zeros(len(NUMBER))
        row[[NUMBER[name] for name in weights]] = [*weights.values()]
        move[prompt, need, :, waiting, last] = row
    size = np.empty(SIZE_SHAPE)
    size[:, :2] = 1, _SLIP, _SLIP
    size[:, 2] = 0.7, 0.3, _SLIP
    size[:, 3] = 0.7, 0.25, 0.05
    size[0, 2, s.OPEN] = 0.4, 0.6, _SLIP
    size[0, 3, s.OPEN] = 0.3, 0.45, 0.25
    give_up = np.clip(0.03 * np.arange(PATIENCE), 0.005, 1)
    ways = normalised(np.stack([1 - give_up, give_up, give_up * _SLIP], axis=-1))
    table = normalised(move).astype(np.float32)
    return UserModel(
        give_up=ways[None].repeat(len(s.PROMPTS) * len(s.NEEDS), axis=0),
        trust=np.zeros(MOVE_SHAPE[:-1], np.float32),
        learned=table,
        habits=np.ones((HABIT_ROWS, len(NUMBER)), np.float32),
        move=table,
        size=normalised(size),
    )


@cache
def rules() -> Array:
    """For each context, the number of the rule whose odds the agenda user goes by."""
    numbers, known = np.empty(MOVE_SHAPE[:-1], int), dict[object, int]()
    for prompt, need, waiting, last in _DECIDING:
        answers = need < s.DONE and prompt in _ANSWERING
        weights = {} if need == s.LEAVE else _preferred(prompt, need, waiting, last)
        rule = (answers, prompt if answers else need, *weights.items())
        numbers[prompt, need, :, waiting, last] = known.setdefault(rule, len(known))
    return numbers
