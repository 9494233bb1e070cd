"""Reading people's text files, and writing files whole or not at all.

Files are written in a draft: a hidden folder beside their place. The writer holds a lock on the
draft, so one with no lock on it was left by a killed process.
"""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from woz_core.errors import WozlabError

DRAFT = re.compile(r"\..*\.[0-9a-f]{8}\.tmp", re.DOTALL)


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


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    with scratch(path) as folder:
        (draft := folder / "draft").touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` if the block succeeds, replacing none."""
    with scratch(folder.resolve()) as draft:
        yield draft
        if not folder.exists():
            draft.rename(folder.resolve())
            return
        moves = {file: folder / file.name for file in draft.iterdir()}
        for target in moves.values():
            if target.exists():
                raise WozlabError(f"{target} already exists. Choose a new or empty folder.")
        for file, target in moves.items():
            shutil.move(file, target)


@contextmanager
def scratch(beside: Path, private: bool = False) -> Iterator[Path]:
    """A temporary folder. Unlike one of the system's, it can be found again after a kill."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    while True:  # again, if it was taken for abandoned in the instant before it was locked
        draft = beside.with_name(f".{beside.name}.{secrets.token_hex(4)}.tmp")
        draft.mkdir(0o700 if private else 0o777)
        with ExitStack() as stack:
            try:
                is_ours = stack.enter_context(_locking(draft))
            except FileNotFoundError:
                continue
            if is_ours and draft.exists():
                stack.callback(remove, draft)
                yield draft
                return


def remove_if_abandoned(draft: Path) -> None:
    with suppress(FileNotFoundError), _locking(draft) as is_ours:
        if is_ours:
            remove(draft)


def remove(path: Path) -> None:
    """A file or a folder, which another process may be removing too."""
    while os.path.lexists(path):
        with suppress(FileNotFoundError):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


@contextmanager
def _locking(draft: Path) -> Iterator[bool]:
    """False if another writer has the lock. Where there are no locks, nobody has."""
    if sys.platform == "win32":  # which does not let a file in use be deleted
        yield True
        return
    import fcntl

    descriptor = os.open(draft, os.O_RDONLY)
    try:
        taken = False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            taken = isinstance(error, BlockingIOError)
        yield not taken
    finally:
        os.close(descriptor)
