"""A visit's recordings are the files `recordings/SESSION/MESSAGE.wav` in the study's folder."""

import os
import re
from contextlib import suppress
from pathlib import Path

from woz_core.files import replacing
from woz_core.study.folder import Study
from woz_core.study.starters import keep_out_of_git

_NAME = re.compile(r"[A-Za-z0-9\-]{1,64}/[A-Za-z0-9\-]{1,64}\.wav")


def name_of(session: str, message: str) -> str:
    return f"{session}/{message}.wav"


def find(study: Study, name: str) -> Path | None:
    """A name may come from an imported corpus, so it is not trusted to stay in the folder."""
    path = study.recordings / name
    return path.absolute() if _NAME.fullmatch(name) and path.is_file() else None


def keep(study: Study, name: str, data: bytes) -> None:
    """Returns once it would survive a power cut. A file that is there already stays as it is."""
    path = study.recordings / name
    if not study.recordings.exists():
        keep_out_of_git(study.folder)
    if not path.exists():
        with replacing(path, private=True) as file:
            file.write(data)
    for folder in (path.parent, study.recordings, study.folder) if os.name == "posix" else ():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def discard(study: Study, name: str) -> None:
    path = study.recordings / name
    path.unlink(missing_ok=True)
    with suppress(OSError):  # unless it holds others
        path.parent.rmdir()
