"""Going back to a backup undoes no withdrawal and no revocation.

Each is passed on to the backups that are within reach when it is made. A backup that was not asks
its original when it is next opened, and one that is copied over its original finds them there.
"""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from woz_core.corpus.traces import backups_of, erase_traces
from woz_core.corpus.withdrawal import outlines, withdrawal_of
from woz_core.errors import WozlabError
from woz_core.store import retractions
from woz_core.store.copies import copies_made, originals
from woz_core.store.database import EventStore
from woz_core.store.log import Entry, Transaction
from woz_core.store.retractions import Retraction, Revocation, Withdrawal, identity, salted_at
from woz_core.study.folder import StudyFolder


def open_store(study: StudyFolder) -> EventStore:
    """The study's database, without whatever has been retracted since it was backed up."""
    store = EventStore(study.database)
    try:
        with store.reading() as reading:
            folders = [study, *map(StudyFolder, originals(reading))]
        known = set[Retraction]().union(*map(retractions.in_folder, folders))
        if known and _apply(study, store, known):
            erase_traces(study, store)
            if store.scrub():
                retractions.keep(study, known)
    except BaseException:
        store.close()
        raise
    return store


def finish_retractions(study: StudyFolder, store: EventStore) -> None:
    """Carry the log's withdrawals and revocations to the study's files and backups.

    It works from the log alone, so it also finishes what a killed process began.
    """
    with store.reading() as reading:
        known = retractions.in_log(study, reading)
    with suppress(OSError):  # the folder of a study on PostgreSQL may be read-only
        retractions.keep(study, known)
    erase_traces(study, store)
    store.scrub()
    _pass_on(study, store, known, {study.folder.resolve()})


def _pass_on(
    study: StudyFolder, store: EventStore, known: set[Retraction], seen: set[Path]
) -> None:
    """To its backups, and to theirs."""
    with store.reading() as reading:
        backups = [b for b in backups_of(study, copies_made(reading)) if b.folder not in seen]
    seen.update(backup.folder for backup in backups)
    for backup in backups:
        if not known <= retractions.in_folder(backup):
            with suppress(WozlabError, OSError), EventStore(backup.database) as copy:
                if _is_anothers(backup, copy, seen):
                    continue
                _apply(backup, copy, known)
                erase_traces(backup, copy)
                _pass_on(backup, copy, known, seen)
                if copy.scrub():
                    retractions.keep(backup, known)  # last, since it shows that all is done


def _is_anothers(backup: StudyFolder, copy: EventStore, ours: set[Path]) -> bool:
    """A study that was copied by hand knows its original's backups, and must leave them alone."""
    with copy.reading() as reading:
        owners = {folder for folder in originals(reading) if StudyFolder(folder).has_database}
    return bool(owners) and ours.isdisjoint({*owners, *backup.folder.parents})


def _apply(study: StudyFolder, store: EventStore, known: Collection[Retraction]) -> bool:
    """Whether the database lacked any. If it lacks none, it is only read."""
    keys = retractions.keys_fingerprint(study)
    withdrawals = [one for one in known if isinstance(one, Withdrawal)]
    revocations = [one for one in known if isinstance(one, Revocation) and one.keys == keys]
    with store.reading() as reading:
        if not (_missing_entries(reading, withdrawals) or _newer_salts(reading, revocations)):
            return False
    with store.writing() as writing:
        writing.append(_missing_entries(writing, withdrawals), writing.position())
        for fact, salt in _newer_salts(writing, revocations).items():
            writing.record(fact, salt)
    return True


def _missing_entries(reading: Transaction, withdrawals: Collection[Withdrawal]) -> list[Entry]:
    exits = {one.identity: one.exit for one in withdrawals}
    named = reading.logs_of({one.session for one in withdrawals}, skip_damaged=True)
    visits = outlines(reading, [session for session, _ in named if identity(session) in exits])
    for visit in visits:  # which may have been under way when the backup was made
        visit.exit = visit.exit or exits[identity(visit.session)]
    return withdrawal_of(visits)


def _newer_salts(reading: Transaction, revocations: Collection[Revocation]) -> dict[str, str]:
    ordered = sorted(revocations, key=lambda one: (salted_at(one.salt), one.salt))
    latest, facts = {one.fact: one.salt for one in ordered}, reading.facts()
    return {
        fact: salt
        for fact, salt in latest.items()
        if salt != facts.get(fact) and salted_at(salt) >= salted_at(facts.get(fact, ""))
    }
