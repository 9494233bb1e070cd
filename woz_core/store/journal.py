"""SQLite's journal, `study.db-wal`, and noticing a database that has been parted from it.

Commits go to the journal, and a checkpoint copies them into the database's file. Nothing in that
file says that a journal goes with it. So we set a mark, checkpoint, and clear the mark again, which
leaves the mark in the file and its clearing in the journal. Whoever reads the mark has the file
without the journal. When the last program closes the database, SQLite copies the clearing in too.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from woz_core.files import replacing


def beside(database: Path) -> Path:
    return Path(f"{database}-wal")


def has_commits(database: Path) -> bool:
    try:
        return beside(database).stat().st_size > 0
    except FileNotFoundError:
        return False


def create(database: Path) -> None:
    """A new database has a table from its first moment, so one with none has been emptied."""
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)")
        with replacing(database, private=True) as file:  # the journal gets the same permissions
            file.write(blank.serialize())


def checkpoint(connection: sa.Connection) -> None:
    """Under the write lock. It waits for no reader, and leaves what they still need."""
    try:
        connection.exec_driver_sql("PRAGMA user_version=1")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").close()
    finally:
        clear_mark(connection)


def is_marked(connection: sa.Connection) -> bool:
    return bool(connection.exec_driver_sql("PRAGMA user_version").scalar())


def clear_mark(connection: sa.Connection) -> None:
    connection.exec_driver_sql("PRAGMA user_version=0")


def empty(connection: sa.Connection) -> bool:
    """False while a reader still needs it."""
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
