"""Searching a study's files for a word, and running commands that are killed or may not write."""

import io
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from zipfile import ZipFile, is_zipfile

from tests.support import require


def holds(content, word):
    """Also inside zip, xlsx and npz files, whose text numpy keeps in UTF-32."""
    if any(word.encode(encoding) in content for encoding in ("utf-8", "utf-32-le")):
        return True
    if not (content.startswith(b"PK") and is_zipfile(io.BytesIO(content))):
        return False
    with ZipFile(io.BytesIO(content)) as archive:
        return any(holds(archive.read(member), word) for member in archive.namelist())


def files_with(word, folder):
    found = []
    for path in sorted(folder.rglob("*")):
        try:
            found += [path] if path.is_file() and holds(path.read_bytes(), word) else []
        except FileNotFoundError:  # a server is at work there
            continue
    return found


def killed(work, step=1):
    """Run `work` in a child, which is killed just before its `step`th renaming of a file."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    renames = count(1)

    def hook(event, _):
        if event == "os.rename" and next(renames) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(hook)
        work()
    finally:
        os._exit(0)


@contextmanager
def read_only(folder):
    """Gives a way to run a command that the permissions bind, even as root."""
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    require(not bound or shutil.which("setpriv"), "install util-linux")
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)

    def run(*arguments):
        command = [*bound, sys.executable, "-m", "wozlab", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    try:
        yield run
    finally:
        for path, mode in modes.items():
            if path.exists():
                path.chmod(mode)
