"""The event store: a study's database, opened at today's revision."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Self

import sqlalchemy as sa

from woz_core.store import tables
from woz_core.store.backends import Backend, Location, PostgreSQL, SQLite, StoreError
from woz_core.store.log import UNSCRUBBED, Transaction

MOVED = "moved to"  # the fact that keeps a database from being used once its study has left it
_MIGRATING = Lock()  # Alembic keeps its state in globals


def now() -> int:
    return time.time_ns() // 1_000_000


class EventStore:
    """Opens the database, migrating it as needed. An SQLite file is made if there is none."""

    def __init__(self, location: Location, new: bool = False, rescue: bool = False) -> None:
        """A database with no tables has lost them, unless it is known to be `new`."""
        self.backend: Backend = (
            SQLite(location, rescue) if isinstance(location, Path) else PostgreSQL(location)
        )
        try:
            if (revision := self._revision()) is None and not new:
                raise self.backend.emptied()
            if revision != tables.REVISION:
                self._migrate()
            with self.reading() as reading:
                if elsewhere := reading.facts().get(MOVED):
                    raise StoreError(
                        f"{self.backend.name}: the study has moved from there to {elsewhere}. "
                        "Use that URL, in --database or in study.db.url."
                    )
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self.backend.reading() as connection:
            yield Transaction(connection)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """No other process writes during the block. If it ends well, all of it is on disk."""
        with self.backend.writing() as connection:
            yield Transaction(connection)

    def scrub(self) -> bool:
        """Finish any erasure, even one whose process was killed. False if a reader prevents it."""
        with self.reading() as reading:
            mark = reading.facts().get(UNSCRUBBED)
        if mark and not self.backend.scrub():
            return False
        if mark:
            done = (tables.facts.c.name == UNSCRUBBED) & (tables.facts.c.value == mark)
            with self.backend.writing() as connection:
                connection.execute(tables.facts.delete().where(done))
        return True

    def _revision(self) -> str | None:
        with self.backend.reading() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return str(connection.scalar(sa.text("SELECT version_num FROM alembic_version")))

    def _migrate(self) -> None:
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "woz_core.store:migrations")
        with _MIGRATING, self.backend.writing() as connection:
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise StoreError(
                    f"{self.backend.name}: made by a newer wozlab, or by another program. "
                    "Upgrade wozlab, or use another database."
                ) from None
