"""The payment list: the one export with recruitment ids, and so the one with no pseudonyms."""

from collections.abc import Callable, Sequence

from woz_core.corpus.people import by_person, links_of, main_visit
from woz_core.corpus.records import Exit
from woz_core.corpus.replay import Replay
from woz_core.exporting.tables import Cell, Column, Table
from woz_core.store.events import submission

_COLUMNS = (
    Column("recruit", "text", "The platform's id for the person, or the name of their link"),
    Column("submission", "text", "MTurk's assignment id, or Prolific's session id"),
    Column("exit", "text", "How their part in the study ended, or `unfinished`"),
    Column("code", "text", "The code on their last page. Empty if it gave none"),
    Column("source", "text", "`live`, or `pilot` for the pilot link and MTurk's sandbox"),
    Column("other_submissions", "text", "Any others that they came with. Pay a person only once"),
)


def payment_table(sessions: Sequence[Replay], code: Callable[[str, Exit], str]) -> Table:
    """One row a person, sorted by id, so that the order gives nothing away.

    `code` gives an exit's code under a version of the study, for logs that do not hold it.
    """

    def shown(visit: Replay) -> str | None:
        if visit.exit and visit.code is None:
            return code(visit.session.study_version, visit.exit)
        return visit.code or None

    rows: list[tuple[Cell, ...]] = []
    for visits in by_person(visit for visit in sessions if visit.session.recruit):
        main = main_visit(visits)
        *earlier, latest = map(submission, links_of(visits))
        others = " ".join(dict.fromkeys(s for s in earlier if s and s != latest))
        person, source = main.session.person, main.session.source
        rows.append((person, latest, main.exit or "unfinished", shown(main), source, others))
    return Table("payments", _COLUMNS, lambda: sorted(rows, key=repr))
