"""Backing a study up, revoking its keys and erasing a subject.

All work while it is served, and while its study file or its table is broken.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from woz_core.corpus.erasure import Withdrawn, erase_subject
from woz_core.corpus.restoring import finish_retractions, open_store
from woz_core.corpus.verification import problems_in
from woz_core.store.backends import StoreError
from woz_core.store.backup import back_up, new_backup_folder
from woz_core.study.folder import Folder, StudyFolder
from woz_web.access import keys


@dataclass(frozen=True)
class BackedUp:
    path: str
    sessions: int
    problems: list[str]  # what reading it back has found


def backup(folder: Folder, out: Folder | None = None) -> BackedUp:
    """Copy the study as it is at one moment to a folder that is a study, and read that back."""
    study = _open(folder)
    target = new_backup_folder(study) if out is None else Path(out)
    sessions, problems = back_up(study, target)
    if study.has_database:
        # Earlier backups on the same disk are within reach just now.
        with suppress(StoreError), open_store(study) as store:
            finish_retractions(study, store)
    with open_store(copy := StudyFolder(target)) as store:
        return BackedUp(str(target), sessions, [*problems, *problems_in(copy, store)])


def revoke(folder: Folder, whose: str) -> str:
    """End the `wizard` or `researcher` key, or the `subjects`' links. Returns the new key."""
    study = _open(folder)
    with open_store(study) as store:
        key = keys.revoke(store, keys.Keys.of(study), whose)
        finish_retractions(study, store)
    return key


def withdraw(folder: Folder, subject: str) -> Withdrawn:
    """Erase a subject, named by their pseudonym or their recruitment id."""
    return erase_subject(_open(folder), subject)


def _open(folder: Folder) -> StudyFolder:
    study = StudyFolder(folder)
    if not study.has_database:
        study.require_definition()
    return study
