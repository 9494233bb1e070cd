"""A real user's turn, read as the nearest move that a simulated one could make."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from simulator.users import moves
from simulator.users.moves import MOVES
from simulator.users.state import MOST
from woz_core.compiled.bits import has
from woz_core.state import coded
from woz_core.state.codec import Row
from woz_core.state.coded import NONE
from woz_core.state.index import Index

_MOVE_OF = {(frozenset(lead), body): number for number, (lead, body) in enumerate(MOVES.values())}
_AFTER_A_LEAD = {moves.ASIDE: moves.INFORMS, moves.CHECK: moves.REQUESTS}
_SLOTTED = {coded.INFORM, coded.REQUEST, coded.CONFIRM}
# A set of act types is a bit mask, as is each move's.
MOVE_TYPES = [
    sum(1 << k for k in {*lead, *moves.BODY_TYPES[body]}) for lead, body in MOVES.values()
]


class Reading(NamedTuple):
    """Its acts are in the order that `moves.speak` gives."""

    move: int
    rows: list[Row]
    size: int  # how many of them have a slot
    exact: bool  # the move accounts for every act


def as_moves_see(rows: Iterable[Row]) -> list[Row]:
    """To choose from a list is the move "yes"."""
    return [(coded.AFFIRM, NONE, NONE) if row[0] == coded.CHOOSE else row for row in rows]


def types_of(rows: Iterable[Row]) -> int:
    return sum({1 << kind for kind, _, _ in rows})


def never_labelled(types: Sequence[int]) -> list[bool]:
    """For each move, whether it needs an act type, or a silence, that none of these turns has."""
    labelled = reduce(or_, types, 0)
    return [bool(own & ~labelled) if own else all(types) for own in MOVE_TYPES]


def read_move(rows: Sequence[Row], asked: int, unverified: int, index: Index) -> Reading | None:
    """`asked` is the slot that the system asked about, and `unverified` those it left open."""
    body, slotted = _body(rows, asked, unverified, index)
    denial = coded.INFORM if body == moves.DENIES else coded.NEGATE  # beside other acts, a plain no
    bare = {denial if kind == coded.DENY else kind for kind, _, _ in rows} - _SLOTTED
    for lead in (bare, *({kind} for kind in sorted(bare, key=lambda k: k != coded.BYE)), set()):
        move = _MOVE_OF.get((frozenset(lead), _AFTER_A_LEAD.get(body, body) if lead else body))
        if move is not None and (lead or slotted or not rows):
            leads = [(int(kind), NONE, NONE) for kind in moves.LEADS[move] if kind != NONE]
            return Reading(move, leads + slotted, len(slotted), {*leads, *slotted} == set(rows))
    return None


def _body(rows: Sequence[Row], asked: int, unverified: int, index: Index) -> tuple[int, list[Row]]:
    """What follows the leading acts."""
    informs = [r for r in rows if r[0] == coded.INFORM and 0 <= r[1] < index.constraints]
    if not informs and any(kind == coded.INFORM for kind, _, _ in rows):
        informs = [(coded.INFORM, max(asked, 0), coded.ANY)]  # a name, or a bare "I don't mind"
    asks = [r for r in rows if r[0] in (coded.REQUEST, coded.CONFIRM) and r[1] != NONE]
    requests = [row for row in asks if row[0] == coded.REQUEST]
    if informs:
        informs.sort(key=lambda row: row[1] != asked)
        if requests:
            return (moves.BOTH, [*informs[: MOST - 1], requests[0]])
        return (moves.INFORMS if asked in (NONE, informs[0][1]) else moves.ASIDE, informs[:MOST])
    for row in asks:
        if row[0] == coded.CONFIRM or has(unverified, row[1]):
            return (moves.QUERY if row[0] == coded.CONFIRM else moves.CHECK, [row])
    denials = [row for row in rows if row[0] == coded.DENY and 0 <= row[1] <= index.constraints]
    if denials and not asks:
        return moves.DENIES, denials[:1]
    return (moves.REQUESTS if asks else moves.BARE, asks[:MOST])
