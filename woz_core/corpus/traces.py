"""What a withdrawn subject leaves outside their events: erasing it, and naming what stays."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from woz_core.files import DRAFT, remove, remove_if_abandoned
from woz_core.store import journal
from woz_core.store.backends import PostgreSQL
from woz_core.store.copies import Copy, copies_made, originals
from woz_core.store.database import EventStore
from woz_core.store.events import VISITS, Session
from woz_core.store.log import Transaction
from woz_core.store.retractions import Withdrawal, identity, in_folder
from woz_core.study.folder import StudyFolder

ON_POSTGRESQL = (
    "PostgreSQL keeps deleted rows in its files until `VACUUM FULL events, sessions, "
    "study_versions`, and in its write-ahead log until that is recycled. Its WAL archives, dumps, "
    "backups and, if statements are logged, its log keep them for as long as they are kept. Ask "
    "whoever runs it."
)
IMPORTED = (
    "The corpus that they were imported from is unchanged, and so is an entity table that the "
    "import pieced together from what the system said to them."
)
OUT_OF_REACH = (
    "A backup on this list could not be reached or changed, or was made from another copy of the "
    "study. If you keep it, plug it in, make it writable, and withdraw them from it too."
)
STILL_NEEDED = (
    "A condition that is under way cannot run without its policy and its file in "
    "models/understanders, and no fit remakes those. Delete them once it has ended."
)
_REDACT_KEY = re.compile(rb"^[^#\n]*\bredact\W?\s*:", re.IGNORECASE | re.MULTILINE)


class Remains(NamedTuple):
    """What there is to tell the researcher once a subject has been erased."""

    backups: list[str]  # from which they have been erased too
    earlier: list[str]  # what was made while their data was there, and may still hold it
    notes: list[str]


def erase_traces(study: StudyFolder, store: EventStore) -> None:
    """Of all who have withdrawn. What cannot be deleted is left for `remains` to name."""
    with store.reading() as reading:
        withdrawn, copies = reading.withdrawn(), copies_made(reading)
        has_lists = bool(withdrawn and reading.redact_lists())
    erase_recordings(study, withdrawn)
    for draft in _drafts(study, copies) if withdrawn else ():
        with suppress(OSError):
            remove_if_abandoned(draft)
    if has_lists:
        with store.writing() as writing:
            writing.erase_redact_lists()


def erase_recordings(study: StudyFolder, sessions: Collection[str]) -> None:
    for folder in _recordings(study, sessions):
        with suppress(OSError):
            remove(folder)


def backups_of(study: StudyFolder, copies: Sequence[Copy]) -> list[StudyFolder]:
    """Those that are within reach."""
    places = {path.resolve() for path in _inside(study.backups) if not DRAFT.fullmatch(path.name)}
    places |= {copy.file for copy in copies if copy.kind == "backup" and copy.file}
    found = []
    for place in sorted(places - {study.folder.resolve()}):
        with suppress(OSError):
            if place.is_dir() and (backup := StudyFolder(place)).has_database:
                found.append(backup)
    return found


def remains(study: StudyFolder, store: EventStore, sessions: Sequence[Session]) -> Remains:
    """For the withdrawn sessions of one person."""
    ids = {session.id for session in sessions}
    with store.reading() as reading:
        copies, span = copies_made(reading), _time_in_study(reading, sessions)
        sources = [StudyFolder(folder) for folder, at in originals(reading).items() if at in span]
    backups = backups_of(study, copies)
    reached = [backup for backup in backups if _has_erased(backup, sessions)]
    held = _backups_that_held_them(study, backups, copies, span)
    erased = sorted(held & {backup.folder for backup in reached})
    unreached = sorted(held.difference(erased))
    earlier = [c.path for c in copies if c.at in span and (c.kind == "export" or not c.file)]
    earlier += map(str, unreached)
    for folder in (study, *reached):
        left = (*_made_within(folder, span), *_recordings(folder, ids))
        earlier += (str(path.resolve()) for path in left)
    earlier += (str(draft.resolve()) for draft in _drafts(study, copies))
    if study.database != study.sqlite:  # a move to PostgreSQL may have been killed
        old = (study.sqlite, journal.beside(study.sqlite))
        earlier += (str(path.resolve()) for path in old if path.exists())
    notes = [OUT_OF_REACH] if unreached else []
    pinned = (study.models / "understanders").resolve()
    notes += [STILL_NEEDED] if any(Path(name).parent == pinned for name in earlier) else []
    notes += (
        f"This study is a backup of {source.folder}, which still holds them. Withdraw them there "
        "too, or delete it."
        for source in sources
        if source.has_database and not _has_erased(source, sessions)
    )
    if lists := [str(f.definition.resolve()) for f in (study, *reached) if _lists_names(f)]:
        notes.append(f"If a word under `redact` is theirs, delete it from {', '.join(lists)}.")
    notes += [ON_POSTGRESQL] if isinstance(store.backend, PostgreSQL) else []
    notes += [IMPORTED] if any(session.source == "imported" for session in sessions) else []
    return Remains([*map(str, erased)], [*dict.fromkeys(earlier)], notes)


def _time_in_study(reading: Transaction, sessions: Sequence[Session]) -> range:
    """An imported session's time is that of its dialogue, and says nothing of its import."""
    since = min(session.at if session.source in VISITS else 0 for session in sessions)
    logs = reading.logs_of((session.id for session in sessions), skip_damaged=True)
    until = max((event.at for _, log in logs for event in log), default=0)
    # If the clock was set back meanwhile, the times show nothing.
    return range(since, until + 1) if since <= until else range(2**63 - 1)


def _backups_that_held_them(
    study: StudyFolder, found: Sequence[StudyFolder], copies: Sequence[Copy], span: range
) -> set[Path]:
    """Those made while they were in the study, and those of unknown age."""
    noted = [(copy.file, copy.at) for copy in copies if copy.kind == "backup" and copy.file]
    unknown = {backup.folder for backup in found} - {place for place, _ in noted}
    return (unknown | {place for place, at in noted if at in span}) - {study.folder.resolve()}


def _has_erased(backup: StudyFolder, sessions: Sequence[Session]) -> bool:
    done = {one.identity for one in in_folder(backup) if isinstance(one, Withdrawal)}
    return done.issuperset(map(identity, sessions))


def _lists_names(study: StudyFolder) -> bool:
    """The study file may be broken, so it is not parsed."""
    path = study.definition
    return path.is_file() and bool(_REDACT_KEY.search(path.read_bytes().replace(b"\0", b"")))


def _made_within(study: StudyFolder, span: range) -> Iterator[Path]:
    models = (*study.models.glob("*.npz"), *study.models.glob("understanders/*.npz"))
    for files in (models, study.policies.glob("*/*.npz"), _inside(study.reports)):
        for file in sorted(files):
            if file.is_file() and file.stat().st_mtime_ns // 1_000_000 in span:
                yield file


def _recordings(study: StudyFolder, sessions: Collection[str]) -> list[Path]:
    """A visit's recordings are in a folder named by its id. An imported id is never a path."""
    return [folder for folder in _inside(study.recordings) if folder.name in sessions]


def _drafts(study: StudyFolder, copies: Sequence[Copy]) -> list[Path]:
    """Any in the study's folder, and those of the copies that were begun outside it."""
    found = []
    for parent, folders, files in os.walk(study.folder):
        found += [Path(parent, name) for name in (*folders, *files) if DRAFT.fullmatch(name)]
        folders[:] = [name for name in folders if not name.startswith(".")]
    for place in {copy.file for copy in copies if copy.file}:
        beside = (path for path in _inside(place.parent) if path.name.startswith(f".{place.stem}."))
        found += [path for path in (*beside, *_inside(place)) if DRAFT.fullmatch(path.name)]
    return sorted(found)


def _inside(folder: Path) -> list[Path]:
    try:
        return [*folder.iterdir()]
    except OSError:
        return []
