"""A backup is a whole study in a folder of its own, always with an SQLite database."""

import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from woz_core.errors import WozlabError
from woz_core.files import drafting
from woz_core.store.backends import StoreError
from woz_core.store.copies import copy_rows, note_copy
from woz_core.store.database import EventStore
from woz_core.study.document import Document
from woz_core.study.folder import STUDY_FILE, Study
from woz_core.study.starters import keep_out_of_git, to_yaml


def new_backup_folder(study: Study) -> Path:
    stamp = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    paths = (study.backups / f"{stamp}{f'-{n}' if n > 1 else ''}" for n in count(1))
    return next(path for path in paths if not path.exists())


def back_up(study: Study, out: Path) -> int:
    """Returns the number of sessions. The database is read as one snapshot, and holds up nobody."""
    if study.owns(out) or (out.exists() and (out.is_file() or any(out.iterdir()))):
        raise WozlabError(f"{out} is in use. Choose a new or empty folder for the backup.")
    if out.resolve().is_relative_to(study.backups.resolve()):
        keep_out_of_git(study.folder)
    with EventStore(study.database) as store:
        with drafting(out) as draft:
            with (
                EventStore(draft / study.sqlite.name) as copy,
                copy.writing() as target,
                store.reading() as source,
            ):
                copy_rows(source, target)
                sessions = len(target.session_ids())
            _copy_files(study, draft)  # after the log, so that no file that it names is missing
        with suppress(StoreError), store.writing() as writing:  # a full disk must not stop a rescue
            note_copy(writing, "backup", out)
    return sessions


def _definition(study: Study) -> dict[str, str]:
    """A table that lies outside the study's folder is brought into the backup's."""
    if not (entities := study.file.entities):
        return {STUDY_FILE: study.source.study}
    text, table = study.source.study, Path(entities.table)
    if table.is_absolute() or ".." in table.parts:
        keys: Any = Document(STUDY_FILE, text).read()
        keys["entities"]["table"] = table.name
        text, table = to_yaml(keys), Path(table.name)
    return {STUDY_FILE: text, str(table): study.source.table}


def _copy_files(study: Study, target: Path) -> None:
    for name, text in _definition(study).items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(text.encode())
    if study.secrets.exists():
        shutil.copy2(study.secrets, target)
    for folder in (study.model.parent, study.policies, study.reports, study.recordings):
        if folder.exists():
            shutil.copytree(folder, target / folder.name, ignore=shutil.ignore_patterns(".*"))
    keep_out_of_git(target)
    for path in filter(Path.is_file, target.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
