"""Fitting the classifier user: which move a real user made, in which context."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from simulator.tables import fit_table
from simulator.users import moves
from simulator.users.agenda import agenda_user
from simulator.users.moves import MOVES, UserModel
from simulator.users.state import MOST, User, context, unverified
from woz_core.compiled import entry
from woz_core.compiled.bits import has
from woz_core.state import coded
from woz_core.state.codec import Row
from woz_core.state.coded import NONE
from woz_core.state.index import Index

_MOVE_OF = {(frozenset(lead), body): number for number, (lead, body) in enumerate(MOVES.values())}
_SLOTTED = (coded.INFORM, coded.REQUEST, coded.CONFIRM)


class Situation(NamedTuple):
    """What a user model may know before a turn."""

    move: tuple[int, ...]
    informs: tuple[int, ...]
    requests: tuple[int, ...]
    patience: tuple[int, ...]
    may_give_up: bool
    asked: int
    unverified: int


class Reading(NamedTuple):
    """A real turn as the nearest move, with its acts in the order that `moves.speak` gives."""

    move: int
    rows: list[Row]
    size: int
    exact: bool  # the move accounts for every act


class Observed(NamedTuple):
    situation: Situation
    reading: Reading | None  # None for a turn that is no move, or that changed the goal
    gave_up: bool


@entry
def _situation(user: User) -> tuple[object, ...]:
    return (
        context(user),
        moves.size_context(user, moves.INFORMS),
        moves.size_context(user, moves.REQUESTS),
        moves.patience_context(user),
        moves.may_give_up(user),
        user.asked,
        unverified(user),
    )


def situation(user: User) -> Situation:
    return Situation._make(_situation(user))


def read_move(rows: Sequence[Row], before: Situation, index: Index) -> Reading | None:
    body, slotted = _body(rows, before, index)
    bare = {coded.NEGATE if kind == coded.DENY else kind for kind, _, _ in rows} - {*_SLOTTED}
    for lead in (bare, *({kind} for kind in sorted(bare, key=lambda k: k != coded.BYE)), set()):
        plain = moves.INFORMS if lead and body == moves.ASIDE else body
        move = _MOVE_OF.get((frozenset(lead), plain))
        if move is not None and (lead or slotted or not rows):
            leads = [(int(kind), NONE, NONE) for kind in moves.LEADS[move] if kind != NONE]
            ordered = leads + slotted[:MOST]
            return Reading(move, ordered, len(slotted[:MOST]), set(ordered) == set(rows))
    return None


def _body(rows: Sequence[Row], before: Situation, index: Index) -> tuple[int, list[Row]]:
    informs = [r for r in rows if r[0] == coded.INFORM and 0 <= r[1] < index.constraints]
    if informs:
        informs.sort(key=lambda row: row[1] != before.asked)
        return moves.INFORMS if before.asked in (NONE, informs[0][1]) else moves.ASIDE, informs
    asks = [r for r in rows if r[0] in (coded.REQUEST, coded.CONFIRM) and r[1] != NONE]
    for row in asks:
        if row[0] == coded.CONFIRM or has(before.unverified, row[1]):
            return moves.QUERY if row[0] == coded.CONFIRM else moves.CHECK, [row]
    return moves.REQUESTS if asks else moves.BARE, asks


def fit_user(turns: Sequence[Observed], labelled: Container[str]) -> tuple[UserModel, float]:
    """The model, and the share of its moves that came from data.

    `labelled` holds the act types that the corpus has. Moves that need another keep the agenda
    user's odds, since the corpus may just have no label for them.
    """
    prior = agenda_user()
    made = [(t.situation, t.reading) for t in turns if t.reading and not t.gave_up]
    sizes = [
        (*(before.requests if body == moves.REQUESTS else before.informs), reading.size - 1)
        for before, reading in made
        if (body := moves.BODIES[reading.move]) in (moves.INFORMS, moves.ASIDE, moves.REQUESTS)
    ]
    risks = [(*t.situation.patience, t.gave_up) for t in turns if t.situation.may_give_up]
    move = fit_table(prior.move, [(*before.move, r.move) for before, r in made], key_axes=2)
    size = fit_table(prior.size, sizes, key_axes=2)
    give_up = fit_table(prior.give_up, risks, key_axes=2)
    unseen = np.array([not all(kind in labelled for kind in _types(name)) for name in MOVES])
    kept, rest = prior.move * unseen, move.table * ~unseen
    left = np.maximum(0, 1 - kept.sum(axis=-1, keepdims=True))
    table = kept + left * rest / np.maximum(rest.sum(axis=-1, keepdims=True), 1e-300)
    patience = give_up.table if "bye" in labelled else prior.give_up
    return UserModel(table if unseen.any() else move.table, size.table, patience), move.from_data


def _types(move: str) -> list[str]:
    return {"aside": "inform", "check": "request"}.get(move, move).split("+")
