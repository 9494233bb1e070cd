"""Backing a study up, revoking its keys and erasing a subject. All work while it is served."""

from dataclasses import dataclass
from pathlib import Path

from woz_core.corpus.erasure import Withdrawn, erase_subject
from woz_core.store.backup import back_up, new_backup_folder
from woz_core.store.database import EventStore
from woz_core.study.folder import Folder, Study
from woz_web.access import keys


@dataclass(frozen=True)
class BackedUp:
    path: str
    sessions: int


def backup(folder: Folder, out: Folder | None = None) -> BackedUp:
    """Copy the study as it is at one moment, to a folder that is a study in its own right."""
    study = Study(folder)
    target = new_backup_folder(study) if out is None else Path(out)
    return BackedUp(str(target), back_up(study, target))


def revoke(folder: Folder, whose: str) -> str:
    """End the `wizard` or `researcher` key, or the `subjects`' links. Returns the new key."""
    study = Study(folder)
    with EventStore(study.database) as store:
        return keys.revoke(store, keys.Keys.of(study), whose)


def withdraw(folder: Folder, subject: str) -> Withdrawn:
    """Erase a subject, named by their pseudonym or their recruitment id."""
    return erase_subject(Study(folder), subject)
