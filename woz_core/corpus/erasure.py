"""Erasing a subject from a study's files, and naming the copies that this does not reach."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from woz_core.corpus.withdrawal import outlines, sessions_of, withdrawal_of
from woz_core.errors import WozlabError
from woz_core.store.backends import PostgreSQL
from woz_core.store.copies import copies_made
from woz_core.store.database import EventStore, now
from woz_core.store.events import Session
from woz_core.store.log import Transaction
from woz_core.study.folder import Study

SCRUB_WITHIN = 60  # seconds for which a backup or an export may keep the journal in use
ON_POSTGRESQL = (
    "PostgreSQL keeps deleted rows in its files until `VACUUM FULL events, sessions`, and in its "
    "write-ahead log until that is recycled. Its WAL archives, dumps, backups and, if statements "
    "are logged, its log keep them for as long as they are kept. Ask whoever runs it."
)


@dataclass(frozen=True)
class Withdrawn:
    subjects: list[str]  # a recruit who was turned away and came back has several pseudonyms
    dialogues: int
    earlier: list[str]  # what was made while the data was there, which the erasure does not reach
    notes: list[str]


def erase_recordings(study: Study, session: Session) -> None:
    """A visit's recordings are in a folder named by its id. An imported id is never a path."""
    for folder in study.recordings.iterdir() if study.recordings.is_dir() else ():
        if folder.name == session.id:
            shutil.rmtree(folder)


def made_meanwhile(study: Study, reading: Transaction, since: int, until: int) -> list[str]:
    """Backups, exports, reports, models and policies that may hold a subject's words."""
    made = [copy.path for copy in copies_made(reading) if since <= copy.at <= until]
    models = study.model, study.understanding
    files = [*models, *sorted(study.policies.glob("*/*.npz")), *sorted(study.reports.glob("*"))]
    made += [
        str(f.resolve())
        for f in filter(Path.is_file, files)
        if since <= f.stat().st_mtime * 1000 <= until
    ]
    return [*dict.fromkeys(made)]


def erase_subject(study: Study, who: str) -> Withdrawn:
    """Doing it again changes nothing, and names the same files."""
    with EventStore(study.database) as store:
        with store.writing() as writing:
            sessions = sessions_of(study, writing, who.strip())
            visits = outlines(writing, sessions)
            writing.append(withdrawal_of(visits), writing.position())
            dialogues = sum(len(visit.dialogues) for visit in visits)
            until = max(visit.withdrew_at or now() + 1 for visit in visits)
            earlier = made_meanwhile(study, writing, min(session.at for session in sessions), until)
        for session in sessions:
            erase_recordings(study, session)
        _scrub(store, sessions[0].subject)
    notes = [ON_POSTGRESQL] if isinstance(store.backend, PostgreSQL) else []
    if any(session.source == "imported" for session in sessions):
        notes.append(
            "The corpus that they were imported from is unchanged, and so is an entity table that "
            "the import pieced together from what the system said to them."
        )
    return Withdrawn(sorted({session.subject for session in sessions}), dialogues, earlier, notes)


def _scrub(store: EventStore, subject: str) -> None:
    deadline = time.monotonic() + SCRUB_WITHIN
    while not store.scrub():
        if time.monotonic() > deadline:
            raise WozlabError(
                f"{store.backend.name}: another program is reading it, so the journal still "
                f"holds the erased text. Close that, and withdraw {subject} again."
            )
        time.sleep(0.2)
