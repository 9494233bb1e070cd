"""The `withdraw` command: erasing a subject from the log, and then from everywhere else."""

import time
from dataclasses import dataclass

from woz_core.corpus.restoring import finish_retractions, open_store
from woz_core.corpus.traces import remains
from woz_core.corpus.withdrawal import outlines, sessions_of, withdrawal_of
from woz_core.errors import WozlabError
from woz_core.store.database import EventStore
from woz_core.study.folder import StudyFolder

SCRUB_WITHIN = 60  # seconds for which a backup or an export may keep the journal in use


@dataclass(frozen=True)
class Withdrawn:
    subjects: list[str]  # a recruit who was turned away and came back has several pseudonyms
    dialogues: int
    earlier: list[str]  # what was made while the data was there, which the erasure does not reach
    notes: list[str]
    backups: list[str]  # from which they have been erased too


def erase_subject(study: StudyFolder, who: str) -> Withdrawn:
    """Doing it again finishes what was left undone, and names the same files."""
    with open_store(study) as store:
        try:
            with store.writing() as writing:
                sessions = sessions_of(study, writing, who.strip())
                visits = outlines(writing, sessions)
                writing.append(withdrawal_of(visits), writing.position())
        finally:  # also for a recruitment id that a killed run has already unlinked
            finish_retractions(study, store)
            _scrub(store, who)
        left = remains(study, store, sessions)
    subjects = sorted({session.subject for session in sessions})
    dialogues = sum(len(visit.dialogues) for visit in visits)
    return Withdrawn(subjects, dialogues, left.earlier, left.notes, left.backups)


def _scrub(store: EventStore, subject: str) -> None:
    deadline = time.monotonic() + SCRUB_WITHIN
    while not store.scrub():
        if time.monotonic() > deadline:
            raise WozlabError(
                f"{store.backend.name}: another program is reading it, so the journal still "
                f"holds the erased text. Close that, and withdraw {subject} again."
            )
        time.sleep(0.2)
