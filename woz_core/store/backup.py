"""A backup is a whole study in a folder of its own, always with an SQLite database.

Making one needs no valid study file, no writable folder and no readable event, so that a study can
be saved whatever is wrong with it.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from woz_core.errors import WozlabError
from woz_core.files import drafting, scratch
from woz_core.store import journal
from woz_core.store.backends import MissingJournalError, StoreError
from woz_core.store.copies import copy_rows, note_original, noting_copy
from woz_core.store.database import EventStore
from woz_core.study.belongings import copy_definition, copy_files
from woz_core.study.folder import StudyFolder
from woz_core.study.starters import keep_out_of_git

RESCUED = "The database had lost its journal, study.db-wal, so the latest data may be missing."
UNRECORDED = (
    "The study could not take note of this backup, so `withdraw` will neither reach nor name it."
)


class Copied(NamedTuple):
    sessions: int
    problems: list[str]


def new_backup_folder(study: StudyFolder) -> Path:
    stamp = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    paths = (study.backups / f"{stamp}{f'-{n}' if n > 1 else ''}" for n in count(1))
    return next(path for path in paths if not path.exists())


def back_up(study: StudyFolder, out: Path) -> Copied:
    """The database is read as one snapshot, and holds up nobody."""
    if study.owns(out) or (out.exists() and (out.is_file() or any(out.iterdir()))):
        raise WozlabError(f"{out} is in use. Choose a new or empty folder for the backup.")
    inside = out.resolve().is_relative_to(study.backups.resolve())
    with noting_copy(study, "backup", out) as is_noted:
        try:
            with drafting(out) as draft:
                if inside:
                    keep_out_of_git(study.folder)
                copied = _copy(study, StudyFolder(draft))
        except OSError as error:
            raise WozlabError(
                f"{error.filename or out}: {error.strerror}, so no backup was made. Check the "
                "permissions and the disk's space, or give another folder as --out."
            ) from None
    return copied._replace(problems=copied.problems + [UNRECORDED] * (not (is_noted or inside)))


def _copy(study: StudyFolder, backup: StudyFolder) -> Copied:
    problems: list[str] = []
    with EventStore(backup.sqlite) as copy, copy.writing() as target:
        if study.has_database:
            with _readable(study, backup, problems) as store, store.reading() as source:
                copy_rows(source, target)
        note_original(target, study)
        sessions, versions = len(target.session_ids()), [*target.version_texts().values()]
    # After the log, so that no file that it names is missing.
    for part in (study.secrets, study.models, study.policies, study.reports, study.recordings):
        copy_files(part, backup.folder / part.name)
    copy_definition(study, backup.folder, versions)
    keep_out_of_git(backup.folder)
    return Copied(sessions, problems)


@contextmanager
def _readable(study: StudyFolder, backup: StudyFolder, problems: list[str]) -> Iterator[EventStore]:
    """SQLite writes even to read, so files that are read-only are read through a copy."""
    with ExitStack() as stack:
        try:
            store = EventStore(study.database)
        except StoreError as failure:
            if study.database != study.sqlite or not study.sqlite.exists():
                raise
            copy = stack.enter_context(scratch(backup.sqlite, private=True)) / study.sqlite.name
            _copy_at_rest(study.sqlite, copy)
            try:
                try:
                    store = EventStore(copy)
                except MissingJournalError:
                    store = EventStore(copy, rescue=True)
                    problems.append(RESCUED)
            except StoreError as error:
                raise StoreError(str(error).replace(str(copy), str(study.sqlite))) from failure
        yield stack.enter_context(store)


def _copy_at_rest(database: Path, copy: Path) -> None:
    """Someone who may write to it could be doing so."""

    def state() -> list[tuple[int, int]]:
        found = filter(Path.exists, (database, journal.beside(database)))
        return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, found)]

    for _ in range(10):
        before = state()
        journal.beside(copy).unlink(missing_ok=True)
        copy_files(database, copy)
        copy_files(journal.beside(database), journal.beside(copy))
        if state() == before:
            return
    raise StoreError(f"{database} keeps changing. Back it up as the user who serves it.")
