"""Copying a study's database, and remembering where its data has been copied to."""

from pathlib import Path
from typing import Literal, NamedTuple

from woz_core.store import tables
from woz_core.store.database import now
from woz_core.store.log import BATCH, Transaction

Kind = Literal["backup", "export"]


class Copy(NamedTuple):
    at: int
    kind: Kind
    path: str


def copy_rows(source: Transaction, target: Transaction) -> None:
    """Into an empty database, of either kind."""
    for table in tables.metadata.sorted_tables:
        if table is not tables.servers:
            rows = source.connection.execute(table.select().execution_options(yield_per=BATCH))
            for batch in rows.partitions():
                target.connection.execute(table.insert(), [row._asdict() for row in batch])


def note_copy(writing: Transaction, kind: Kind, path: Path | str) -> None:
    name = (
        str(path.resolve() if isinstance(path, Path) else path)
        .encode(errors="backslashreplace")
        .decode()
    )
    writing.connection.execute(tables.copies.insert(), Copy(now(), kind, name)._asdict())


def copies_made(reading: Transaction) -> list[Copy]:
    rows = reading.connection.execute(tables.copies.select().order_by(tables.copies.c.at))
    return [Copy(*row) for row in rows]
