"""Moving a study to PostgreSQL, which its folder then remembers for every command."""

from contextlib import ExitStack
from pathlib import Path

import sqlalchemy as sa

from woz_core.errors import WozlabError
from woz_core.files import replacing
from woz_core.store import tables
from woz_core.store.backup import back_up, new_backup_folder
from woz_core.store.copies import copy_rows, note_copy
from woz_core.store.database import MOVED, EventStore
from woz_core.store.log import Transaction
from woz_core.store.tables import ALIVE
from woz_core.study.folder import Study

OWNER = "owner"  # the fact that says which study a database belongs to


def move(study: Study, url: str, owner: str) -> Path | None:
    """An empty database gets all that the study has. Returns the backup of an SQLite one.

    `owner` is the same in every copy of the study's folder, and in no other study.
    """
    if url == study.database:
        return None
    local, kept = study.database == study.sqlite and study.has_database, None
    with EventStore(url, new=True) as store, ExitStack() as stack:
        name, source = store.backend.name, None
        with store.reading() as reading:
            empty = _is_empty(reading, name, owner)
        if local:
            back_up(study, kept := new_backup_folder(study))
        if local or (empty and study.has_database):
            # Its write lock is held until the folder points elsewhere.
            source = stack.enter_context(stack.enter_context(EventStore(study.database)).writing())
            if not local and source.connection.scalar(sa.select(tables.servers.c.id).where(ALIVE)):
                raise WozlabError("The study is being served. Stop its servers before moving it.")
        with store.writing() as target:
            if source and _is_empty(target, name, owner):
                copy_rows(source, target)
                if not local:
                    note_copy(target, "backup", "the PostgreSQL database that the study has left")
            elif source and not _holds(target, source):
                raise WozlabError(
                    f"{study.folder} has data that {name} lacks, and the two cannot be merged. "
                    "Move it to an empty database, or serve it as it is."
                )
            target.record(OWNER, owner)
        with replacing(study.database_url, private=True) as file:
            file.write(f"{url}\n".encode())
        if source and not local:
            source.record(MOVED, name)
    for suffix in ("", "-wal", "-shm") if local else ():
        Path(f"{study.sqlite}{suffix}").unlink(missing_ok=True)
    return kept


def _is_empty(target: Transaction, name: str, owner: str) -> bool:
    found = target.facts().get(OWNER)
    if found != owner and (found or target.session_ids()):
        raise WozlabError(
            f"{name} belongs to another study. Give each study a database of its own. "
            "To add a server to that study, copy its folder, secrets.json included."
        )
    return found is None


def _holds(target: Transaction, source: Transaction) -> bool:
    events = tables.events.c
    query = sa.select(events.session, events.seq, events.at, events.body)
    theirs = target.connection.execute(query).all()
    return set(source.connection.execute(query)) <= set(theirs)
