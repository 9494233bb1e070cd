"""What a real user knew before a turn, and what they did."""

from typing import NamedTuple

from simulator.users import model, moves
from simulator.users.reading import Reading
from simulator.users.state import User, context, unverified
from woz_core.compiled import entry
from woz_core.state.codec import Row


class Situation(NamedTuple):
    """The rows of a user model's tables that apply."""

    move: tuple[int, ...]
    habits: tuple[int, ...]
    informs: tuple[int, ...]
    requests: tuple[int, ...]
    patience: tuple[int, ...]
    may_give_up: bool
    asked: int
    unverified: int


class Observed(NamedTuple):
    subject: str
    user: bytes  # the whole record, from which a model can speak in their place
    situation: Situation
    rows: list[Row]
    types: int  # the set of their act types
    reading: Reading | None  # None for a turn that is no move
    gave_up: int  # how, as an outcome of the model's `give_up`; 0 if they did not


@entry
def _situation(user: User) -> tuple[object, ...]:
    return (
        context(user),
        model.habit_rows(user),
        moves.size_context(user, moves.INFORMS),
        moves.size_context(user, moves.REQUESTS),
        model.patience_context(user),
        model.may_give_up(user),
        user.asked,
        unverified(user),
    )


def situation(user: User) -> Situation:
    return Situation._make(_situation(user))
