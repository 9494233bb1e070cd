"""The payment list: the one export with recruitment ids, and so the one with no pseudonyms."""

from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl

from woz_core.corpus.records import Exit
from woz_core.corpus.replay import Replay
from woz_core.exporting.tables import Cell, Column, Table

_COLUMNS = (
    Column("recruit", "text", "The platform's id for the person, or the name of their link"),
    Column("submission", "text", "MTurk's assignment id, or Prolific's session id"),
    Column("exit", "text", "How their visit ended, or `unfinished`"),
    Column("code", "text", "The completion code that they were shown"),
)


def payment_list(sessions: Sequence[Replay], code: Callable[[Exit], str]) -> Table:
    """Sorted by id, so that the order gives nothing away."""
    rows: list[tuple[Cell, ...]] = []
    for visit in sessions:
        if person := visit.session.person:
            given = dict(parse_qsl(visit.session.recruit))
            submission = given.get("assignmentId") or given.get("SESSION_ID")
            rows.append(
                (person, submission, visit.exit or "unfinished", visit.exit and code(visit.exit))
            )
    return Table("payments", _COLUMNS, lambda: sorted(rows, key=repr))
