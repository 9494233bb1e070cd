"""All that differs between SQLite and PostgreSQL: connecting, locking and erasing for good.

On both, a writer holds the one write lock until it commits, and a commit is on disk.
"""

import codecs
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import cast

import sqlalchemy as sa
from filelock import FileLock

from woz_core.errors import WozlabError
from woz_core.store import journal

Location = Path | str  # an SQLite file, or a PostgreSQL URL
CHECKPOINT_EVERY = 5  # seconds
# A damaged byte reads as a control character. JSON refuses that, so its event can be named.
codecs.register_error("wozlab.damaged", lambda error: ("\x1a", cast(UnicodeDecodeError, error).end))


class StoreError(WozlabError):
    """The database could not be read or written."""


class MissingJournalError(StoreError):
    """An SQLite file may lack its latest commits."""


class Backend(ABC):
    name: str  # for messages, so it holds no password
    remedy: str
    if_emptied: str  # the remedy for a database that has lost its tables
    engine: sa.Engine

    @abstractmethod
    def reading(self) -> AbstractContextManager[sa.Connection]:
        """One consistent snapshot, which waits for no writer."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[sa.Connection]: ...

    @abstractmethod
    def scrub(self) -> bool:
        """Remove deleted rows from the files. False while a reader still needs them."""

    def emptied(self) -> StoreError:
        return StoreError(f"{self.name} has lost its data. {self.if_emptied}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, OSError) as error:
            # Further lines may quote a row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
            raise StoreError(f"{self.name}: {cause}. {self.remedy}") from None


class SQLite(Backend):
    remedy = "Check the disk's space and the folder's permissions, or go back to a backup."
    if_emptied = (
        "If it was copied, copy study.db-wal with it. Or go back to a backup. To start with no "
        "data, delete study.db and study.db-wal."
    )

    def __init__(self, path: Path, rescue: bool = False) -> None:
        """To `rescue` a file that has lost its journal is to do without that for good."""
        self.name, self._path, self._checkpoint_due = str(path), path, 0.0
        # SQLite before 3.51.3 can corrupt a WAL if one connection checkpoints while another
        # writes. Checkpoints run after SQLite's own write lock is released, so hold a wider one.
        self._lock = FileLock(f"{path}.lock")
        with self._explaining():
            has_journal = journal.has_commits(path)
            if not (has_journal or path.exists()):
                with self._lock:
                    if not path.exists():
                        journal.create(path)
            if not (path.exists() and path.stat().st_size):
                raise self.emptied()  # before SQLite deletes the journal
            self._inode = path.stat().st_ino
        url = sa.URL.create("sqlite", database=str(path))
        self.engine = sa.create_engine(url, hide_parameters=True, max_overflow=-1)
        sa.event.listen(self.engine, "connect", self._configure)
        try:
            self._require_journal(has_journal or rescue)
        except BaseException:
            self.engine.dispose()
            raise

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._explaining(), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._locked() as connection:
            if time.monotonic() >= self._checkpoint_due:
                journal.checkpoint(connection)
                self._checkpoint_due = time.monotonic() + CHECKPOINT_EVERY
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def scrub(self) -> bool:
        with self._locked() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout=50")  # other writers are waiting
            try:
                if journal.empty(connection):
                    # Zeroing deleted rows misses the copies that a page's split left behind.
                    connection.exec_driver_sql("VACUUM")
                    return journal.empty(connection)
                return False
            finally:
                self._checkpoint_due = 0
                connection.exec_driver_sql("PRAGMA busy_timeout=30000")

    def _require_journal(self, has_journal: bool) -> None:
        with self.reading() as connection:
            if not journal.is_marked(connection):
                return
        with self._locked() as connection:  # by when any checkpoint under way has ended
            if journal.is_marked(connection) and not has_journal:
                raise MissingJournalError(
                    f"{self.name} was copied without {journal.beside(self._path).name}, which "
                    "holds the latest data. Put that file beside it, or back the original up with "
                    "`wozlab backup`. If both are lost, a backup of this copy rescues the rest."
                )
            journal.clear_mark(connection)  # which a killed checkpoint had left

    @contextmanager
    def _locked(self) -> Iterator[sa.Connection]:
        with self._explaining():
            self._require_in_place()  # or locking would make the folder anew
            with self._lock.acquire(poll_interval=0.002), self.engine.begin() as connection:
                self._require_in_place()
                yield connection

    def _require_in_place(self) -> None:
        """SQLite would go on writing to a deleted file, and report success."""
        with suppress(FileNotFoundError):
            if self._path.stat().st_ino == self._inode:
                return
        raise StoreError(f"{self.name} was moved or replaced while in use. Put it back.")

    @staticmethod
    def _configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # transactions are begun explicitly, schema changes too
        connection.text_factory = lambda text: text.decode("utf-8", "wozlab.damaged")
        for pragma in (
            "busy_timeout=30000",
            "journal_mode=WAL",
            "wal_autocheckpoint=0",  # ours leave a mark
            "synchronous=FULL",
            "fullfsync=ON",  # on macOS, a plain sync stops at the drive's cache
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")


class PostgreSQL(Backend):
    remedy = "Check that PostgreSQL is running, that it has space, and that the URL is right."
    if_emptied = "Restore it, or go back to a backup. To start with no data, delete study.db.url."
    # A writer that freezes or is cut off loses the lock, so that the others can go on.
    _LOCK = """
        SELECT set_config('idle_in_transaction_session_timeout', '10s', true),
            CASE WHEN current_setting('synchronous_commit') = 'off'
                THEN set_config('synchronous_commit', 'on', true) END,
            pg_advisory_xact_lock(hashtext('wozlab'))
    """

    def __init__(self, address: str) -> None:
        url = postgresql_url(address)
        self.name = url.set(query={}).render_as_string(hide_password=True)
        patience = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "10"}
        url = url.set(drivername="postgresql+psycopg", query=patience | dict(url.query))
        try:
            self.engine = sa.create_engine(
                url, hide_parameters=True, isolation_level="READ COMMITTED", max_overflow=-1
            )
        except ImportError:
            raise missing_extra("PostgreSQL") from None
        except sa.exc.ArgumentError:
            raise WozlabError(f"{self.name}: an option after its ? is wrong. Check them.") from None
        with self.reading() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            self.engine.dispose()
            raise StoreError(
                f"{self.name}: its encoding is not UTF8, so some text could not be stored. "
                "Make a database with `createdb --encoding UTF8 --template template0`."
            )

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._explaining(), self.engine.begin() as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._explaining(), self.engine.begin() as connection:
            connection.exec_driver_sql(self._LOCK)
            yield connection

    @contextmanager
    def unlocked(self) -> Iterator[sa.Connection]:
        """Each statement commits by itself, so that a frozen server holds no row."""
        with self._explaining(), self.engine.connect() as connection:
            yield connection.execution_options(isolation_level="AUTOCOMMIT")

    def scrub(self) -> bool:
        """Dead rows are the database server's to clear away, and out of our reach."""
        return True


def missing_extra(what: str) -> WozlabError:
    return WozlabError(f'{what} needs the cluster extra. In a clone: pip install ".[cluster]"')


def postgresql_url(address: str) -> sa.URL:
    try:
        url = sa.make_url(address)
    except sa.exc.ArgumentError, ValueError:
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise WozlabError(
            "The database's URL must look like postgresql://user:password@host/name. "
            "With none, a study uses SQLite in its own folder."
        )
    if address.partition("?")[0].count("@") > 1 or "@" in (url.host or ""):
        # The rest of the password would be taken for the host, and show in messages.
        raise WozlabError("In the database's URL, write an @ in the name or password as %40.")
    return url
