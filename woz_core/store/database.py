"""The event store: a study's SQLite database."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import Self

import msgspec
import sqlalchemy as sa
from filelock import FileLock
from msgspec.structs import asdict

from woz_core.errors import WozlabError
from woz_core.store import tables
from woz_core.store.events import AnyBody, Erasure, Event, Session
from woz_core.study.folder import StudySource

Entry = Session | Event | Erasure
BATCH = 5000  # rows prepared at a time
_decode_body = msgspec.json.Decoder(AnyBody).decode
_encode = msgspec.json.Encoder().encode


class StoreError(WozlabError):
    """The database could not be read or written. Nothing of a failed write is kept."""


def now() -> int:
    return time.time_ns() // 1_000_000


class EventStore:
    """Opens the database, making or migrating it as needed. A write that returns is on disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # SQLite before 3.51.3 can corrupt a WAL if one connection checkpoints while another
        # writes. Checkpoints run after SQLite's own write lock is released, so hold a wider one.
        self._lock = FileLock(f"{path}.lock")
        self._engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)))
        sa.event.listen(self._engine, "connect", _configure)
        if self._revision() != tables.REVISION:
            self._migrate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def keep_version(self, source: StudySource) -> None:
        """Store the study's text, so that sessions can name the version that they ran under."""
        versions = tables.study_versions
        known = sa.select(versions.c.version).where(versions.c.version == source.version)
        with self._writing() as connection:
            if connection.scalar(known) is None:
                row = {"version": source.version, "study": source.study, "entities": source.table}
                connection.execute(versions.insert(), row)

    def version(self, version: str) -> StudySource:
        query = tables.study_versions.select().where(tables.study_versions.c.version == version)
        with self._reading() as connection:
            row = connection.execute(query).one()
        return StudySource(row.study, row.entities)

    def append(self, entries: Iterable[Entry]) -> None:
        """Write in one transaction. A session or an erasure comes before the events after it."""
        entries, erased = iter(entries), False
        with self._writing() as connection:
            while batch := list(islice(entries, BATCH)):
                for erasure in (entry for entry in batch if isinstance(entry, Erasure)):
                    erased, column = True, tables.events.c.session
                    connection.execute(tables.events.delete().where(column == erasure.session))
                sessions = [asdict(entry) for entry in batch if isinstance(entry, Session)]
                events = [
                    asdict(entry) | {"body": _encode(entry.body).decode()}
                    for entry in batch
                    if isinstance(entry, Event)
                ]
                for table, rows in ((tables.sessions, sessions), (tables.events, events)):
                    if rows:
                        connection.execute(table.insert(), rows)
        if erased:  # the journal still holds the old pages
            with self._lock, self._transaction("PRAGMA wal_checkpoint(TRUNCATE)"):
                pass

    def session_ids(self) -> set[str]:
        with self._reading() as connection:
            return set(connection.scalars(sa.select(tables.sessions.c.id)))

    def logs(self, *sources: str) -> Iterator[tuple[Session, list[Event]]]:
        """Each session with its events in order, from one consistent snapshot."""
        sessions, events = tables.sessions, tables.events
        chosen = sessions.c.source.in_(sources) if sources else sa.true()
        query = events.select().order_by(events.c.session, events.c.seq)
        if sources:
            query = query.where(events.c.session.in_(sa.select(sessions.c.id).where(chosen)))
        with self._reading() as connection:
            waiting = {
                r.id: Session(*r) for r in connection.execute(sessions.select().where(chosen))
            }
            for session, rows in groupby(connection.execute(query), key=lambda row: row[0]):
                log = [Event(s, seq, at, _decode_body(body), m) for s, seq, at, body, m in rows]
                yield waiting.pop(session), log
        for session in waiting.values():
            yield session, []

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.DBAPIError as error:
            raise StoreError(
                f"{self._path}: {error.orig}. Check the disk's space and the folder's "
                "permissions, or restore the file from a copy."
            ) from None

    def _reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def _writing(self) -> Iterator[sa.Connection]:
        with self._lock, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def _revision(self) -> str | None:
        with self._reading() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return str(connection.scalar(sa.text("SELECT version_num FROM alembic_version")))

    def _migrate(self) -> None:
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "woz_core.store:migrations")
        with self._writing() as connection:
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise StoreError(f"{self._path}: made by a newer wozlab. Upgrade wozlab.") from None


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions are begun explicitly, schema changes too
    for pragma in (
        "busy_timeout=30000",
        "journal_mode=WAL",
        "synchronous=FULL",
        "foreign_keys=ON",
        "secure_delete=ON",
    ):
        connection.execute(f"PRAGMA {pragma}")
