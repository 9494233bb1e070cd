"""Checks in a server's system calls that each message was on disk before any page was sent it.

Killing a server cannot show that, because what it has written survives in the kernel's cache.
"""

import re
from collections.abc import Iterable
from pathlib import Path

_CALLS = "pwrite64,fsync,fdatasync,write,writev,sendto,sendmsg"
_CALL = re.compile(r"(\d+) +(?:(\w+)\(\d+<([^>]*)>|<\.\.\. (\w+) resumed>)")
_MESSAGE = re.compile(r"[sw]\d+ \d+(?= I would)")


def tracing(log: Path) -> list[str]:
    """What goes before a command. With -D the command keeps its process id."""
    return ["strace", "-D", "-fyq", "--seccomp-bpf", "-s65536", f"-etrace={_CALLS}", f"-o{log}"]


def unsynced(acknowledged: Iterable[str], trace: Iterable[str]) -> int:
    """How many messages were not seen to be written to SQLite's journal, synced, and then sent."""
    written, synced, sent, safe = (set[str]() for _ in range(4))
    syncing: dict[str, set[str]] = {}  # by thread, what was written when its sync began
    for line in trace:
        if not (call := _CALL.match(line)):
            continue
        thread, name, file, resumed = call.groups("")
        if file.endswith("study.db-wal") and name == "pwrite64":
            written |= {*_MESSAGE.findall(line)} - synced
        elif file.endswith("study.db-wal") and name.endswith("sync"):
            syncing[thread], written = written, set()
        elif file.startswith(("socket", "TCP")):
            first_sent = {*_MESSAGE.findall(line)} - sent
            safe |= first_sent & synced
            sent |= first_sent
        if (name or resumed).endswith("sync") and line.rstrip().endswith("= 0"):
            synced |= syncing.pop(thread, set())
    return sum(_MESSAGE.findall(text)[0] not in safe for text in acknowledged)
