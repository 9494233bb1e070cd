"""Timing a command as a user would run it, and printing tables."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Any, NamedTuple


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    result: Any


def command(*arguments: object, env: dict[str, str] | None = None) -> Run:
    """Wall time and peak memory of one `wozlab` process, with its JSON output."""
    line = [sys.executable, "-m", "wozlab", *map(str, arguments), "--json"]
    output = subprocess.check_output(
        [sys.executable, __file__, *line], env=os.environ | (env or {})
    )
    result, usage = map(json.loads, output.splitlines())
    return Run(**usage, result=result)


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def _launch(line: list[str]) -> None:
    """Runs in a small process of its own, since a child's peak memory starts at its parent's."""
    start = time.perf_counter()
    subprocess.run(line, check=True)
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = usage.ru_utime + usage.ru_stime
    print(json.dumps({"seconds": seconds, "cpu_seconds": cpu, "peak_mb": peak}))


if __name__ == "__main__":
    _launch(sys.argv[1:])
