"""Copying a study's database, and remembering where its data has been copied to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import sqlalchemy as sa

from woz_core.errors import WozlabError
from woz_core.store import tables
from woz_core.store.backends import StoreError
from woz_core.store.database import EventStore, now
from woz_core.store.events import VISITS
from woz_core.store.log import BATCH, Transaction
from woz_core.study.folder import StudyFolder

Kind = Literal["backup", "export"]
_ORIGINAL = "backup of "  # and the folder, is the name of a fact in each backup


class Copy(NamedTuple):
    at: int
    kind: Kind
    path: str  # or a description, for a copy that is no file of ours

    @property
    def file(self) -> Path | None:
        return Path(self.path) if Path(self.path).is_absolute() else None


def copy_rows(source: Transaction, target: Transaction) -> None:
    """Into an empty database, of either kind."""
    for table in tables.metadata.sorted_tables:
        if table is not tables.servers:
            rows = source.connection.execute(table.select().execution_options(yield_per=BATCH))
            for batch in rows.partitions():
                target.connection.execute(table.insert(), [row._asdict() for row in batch])


def note_copy(writing: Transaction, kind: Kind, place: Path | str) -> Copy:
    """Never as earlier than a visit that it holds, even if the clock has been set back."""
    sessions = tables.sessions.c
    latest = sa.select(sa.func.max(sessions.at)).where(sessions.source.in_(VISITS))
    copy = Copy(max(now(), writing.connection.scalar(latest) or 0), kind, _storable(place))
    writing.connection.execute(tables.copies.insert(), copy._asdict())
    return copy


@contextmanager
def noting_copy(study: StudyFolder, kind: Kind, place: Path | str) -> Iterator[bool]:
    """Around the reading and the writing of a copy, so that a withdrawal can find it.

    It is noted at the start, in case the process is killed, and at the end, for those who arrived
    meanwhile. A database that takes no note must not stop a rescue: the block is then given False.
    """

    def note() -> Copy | None:
        with suppress(StoreError), EventStore(study.database) as store, store.writing() as writing:
            return note_copy(writing, kind, place)
        return None

    begun = note() if study.has_database else None
    try:
        yield bool(begun) or not study.has_database
    except WozlabError:  # it was refused, and nothing was written
        if begun:
            _forget(study, begun)
        raise
    if study.has_database:
        note()


def _forget(study: StudyFolder, copy: Copy) -> None:
    row = (tables.copies.c.at == copy.at) & (tables.copies.c.path == copy.path)
    with suppress(StoreError), EventStore(study.database) as store, store.writing() as writing:
        writing.connection.execute(tables.copies.delete().where(row))


def note_original(backup: Transaction, study: StudyFolder) -> None:
    backup.record(_ORIGINAL + _storable(study.folder), str(now()))


def originals(reading: Transaction) -> dict[Path, int]:
    """The folders within reach that this database was backed up from, and when."""
    facts = reading.facts().items()
    times = {fact.removeprefix(_ORIGINAL): at for fact, at in facts if fact.startswith(_ORIGINAL)}
    return {
        Path(name): int(at or 0)
        for name, at in times.items()
        if os.path.isdir(name)  # noqa: PTH112 (never raises)
    }


def _storable(place: Path | str) -> str:
    name = str(place.resolve()) if isinstance(place, Path) else place
    return name.encode(errors="backslashreplace").decode()


def copies_made(reading: Transaction) -> list[Copy]:
    rows = reading.connection.execute(tables.copies.select().order_by(tables.copies.c.at))
    return [Copy(*row) for row in rows]
