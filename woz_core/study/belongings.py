"""Copying the study file with the files that it names, so that it opens in another folder."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from woz_core.errors import WozlabError
from woz_core.files import read_text, replacing
from woz_core.limits import MAX_STUDY_BYTES
from woz_core.study.document import Document, to_yaml
from woz_core.study.folder import STUDY_FILE, Study, StudyFolder


def copy_definition(study: StudyFolder, target: Path, earlier: Iterable[str]) -> None:
    """`earlier` are the texts of its earlier versions, which help if today's is broken."""
    if study.definition.exists():
        copy_files(study.definition, target / STUDY_FILE)
    try:
        valid = Study(study.folder)
    except WozlabError:
        for name in _names_in(study, earlier):
            _bring(study, name, target)
    else:
        _copy_named_files(valid, target)


def copy_files(source: Path, target: Path) -> None:
    """A file or a folder, without hidden files. The copies are on disk, and writable."""
    try:
        if source.is_dir():
            for path in source.iterdir():
                if not path.name.startswith("."):
                    copy_files(path, target / path.name)
            return
        with source.open("rb") as original:
            status = os.fstat(original.fileno())
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch(status.st_mode & 0o666 | 0o600)
            with target.open("wb") as copy:
                shutil.copyfileobj(original, copy)
                copy.flush()
                os.fsync(copy.fileno())
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    except FileNotFoundError:  # there is none, or a withdrawal has just erased it
        if source.exists():
            raise


def _copy_named_files(study: Study, target: Path) -> None:
    """A table from outside is brought in. A speech model is large, so from outside it is not."""
    keys: Any = Document(STUDY_FILE, study.source.study).read()
    moved: list[tuple[dict[str, Any], str, str]] = []
    if entities := study.file.entities:
        name = _bring(study, entities.table, target)
        if not _is_inside(entities.table):
            moved.append((keys[_spelt(keys, "entities")], "table", name))
    for name, condition in study.file.conditions.items():
        if (model := condition.recogniser) and (study.folder / model).is_dir():
            if _is_inside(model):
                _bring(study, model, target)
            elif not Path(model).is_absolute():
                conditions = {k.strip(): v for k, v in keys[_spelt(keys, "conditions")].items()}
                moved.append(
                    (conditions[name], "recogniser", str((study.folder / model).resolve()))
                )
    for section, key, value in moved:
        section[_spelt(section, key)] = value
    if moved:
        with replacing(target / STUDY_FILE) as file:
            file.write(to_yaml(keys).encode())


def _bring(study: StudyFolder, name: str, target: Path) -> str:
    """Returns its name in `target`."""
    there = name if _is_inside(name) else Path(name).name
    if not (target / there).is_file():
        copy_files(study.folder / name, target / there)
    return there


def _is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _spelt(section: dict[str, Any], key: str) -> str:
    """A key may be written in capitals."""
    return next(given for given in section if given.lower() == key)


def _names_in(study: StudyFolder, earlier: Iterable[str]) -> Iterator[str]:
    """A broken file cannot be parsed, so any part of it that names a file or a model counts."""
    texts = [*earlier]
    with suppress(WozlabError):
        texts.insert(0, read_text(study.definition, MAX_STUDY_BYTES))
    values = re.split(r"""#.*|[\n,{}\[\]"']|:\s""", "\n".join(texts))
    words = (word for value in values for word in re.split(r"[\s:]+", value))
    for name in dict.fromkeys((*(value.strip() for value in values), *words)):
        path = study.folder / name
        is_there = os.path.isfile(path) or os.path.isfile(path / "tokenizer.json")  # noqa: PTH113
        if name and is_there and not name.startswith(study.sqlite.name):
            yield name
