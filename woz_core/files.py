"""Reading people's text files, and writing files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from woz_core.errors import WozlabError


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise WozlabError(f"{path}: larger than the limit of {limit:,} bytes. Trim the file.")
        return path.read_bytes()
    except OSError as error:
        raise WozlabError(f"{path}: {error.strerror}. Check the path.") from None


def read_text(path: Path, limit: int) -> str:
    """A byte order mark decides. Otherwise it is UTF-8 if it can be, and else Windows-1252."""
    text = UnicodeDammit(read_bytes(path, limit), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise WozlabError(f"{path}: not a text file. Save it as UTF-8 text (CSV, for a table).")
    return text


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    draft = _beside(path)
    try:
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` if the block succeeds, replacing none."""
    draft = _beside(folder.resolve())
    draft.mkdir()
    try:
        yield draft
        moves = {file: folder / file.name for file in draft.iterdir()}
        for target in moves.values():
            if target.exists():
                raise WozlabError(f"{target} already exists. Choose a new or empty folder.")
        folder.mkdir(exist_ok=True)
        for file, target in moves.items():
            shutil.move(file, target)
    finally:
        shutil.rmtree(draft)
