"""Replacing several of a study's files in one step, which a killed process cannot leave half done.

The files are written into a draft folder. Renaming that folder is the commit. Whoever finds it
under its new name moves the files into place.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

_DRAFT, _COMMITTED, _LOCK = (Path("models", name) for name in (".draft", ".committed", ".lock"))


@contextmanager
def replacing_together(folder: Path) -> Iterator[Path]:
    """A folder whose files take the same places in `folder` if the block succeeds."""
    draft = folder / _DRAFT
    draft.parent.mkdir(exist_ok=True)
    with FileLock(folder / _LOCK):
        _move_in(folder)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            draft.rename(folder / _COMMITTED)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _move_in(folder)


def finish_replacing(folder: Path) -> None:
    """Call this before reading any such file."""
    if (folder / _COMMITTED).exists():
        with FileLock(folder / _LOCK):
            _move_in(folder)


def _move_in(folder: Path) -> None:
    committed = folder / _COMMITTED
    for file in [*filter(Path.is_file, committed.rglob("*"))]:
        target = folder / file.relative_to(committed)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
    shutil.rmtree(committed, ignore_errors=True)
