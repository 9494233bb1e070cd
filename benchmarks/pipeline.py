"""The commands from end to end: on DSTC2, on ten times DSTC2, and in the demo."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.measuring import Run, command, print_table

COPIES = 10
SMALL = ("check", "stats", "fit", "assess", "learn", "evaluate", "explain", "report")


def loop(study: Path, source: Path, entities: Path) -> dict[str, Run]:
    return {
        "import": command("import", study, source, "--format", "dstc", "--entities", entities),
        "fit": command("fit", study),
        "assess": command("assess", study),
        "learn": command("learn", study),
        "evaluate": command("evaluate", study, "sarsa"),
        "report": command("report", study),
        "stats": command("stats", study),
        **{
            f"export --format {format}": command(
                "export", study, "--format", format, "--out", study / format
            )
            for format in ("jsonl", "convlab", "csv", "parquet", "xlsx")
        },
        "import --format jsonl": command(
            "import", study / "a", study / "jsonl", "--format", "jsonl"
        ),
        "import --format convlab": command(
            "import", study / "b", study / "convlab", "--format", "convlab"
        ),
        "backup": command("backup", study),
    }


def multiply(source: Path, target: Path) -> Path:
    """The same calls `COPIES` times over, under new ids."""
    shutil.copytree(source / "scripts", target / "scripts")
    for listing in (target / "scripts" / "config").glob("*.flist"):
        calls = listing.read_text().split()
        listing.write_text("\n".join(f"{n}/{call}" for n in range(COPIES) for call in calls))
        for call in calls:
            log = json.loads((source / "data" / call / "log.json").read_text())
            for n in range(COPIES):
                folder = target / "data" / str(n) / call
                folder.mkdir(parents=True)
                renamed = log | {"session-id": f"{log['session-id']}-{n}"}
                (folder / "log.json").write_text(json.dumps(renamed))
                shutil.copy(source / "data" / call / "label.json", folder)
    return target


def measure(scratch: Path, source: Path, entities: Path) -> None:
    once = loop(scratch / "once", source, entities)
    tenfold = loop(scratch / "tenfold", multiply(source, scratch / "copies"), entities)
    rows = [
        [f"`{name}`", *(f"{r.seconds:.1f} s, {r.peak_mb:.0f} MB" for r in (run, tenfold[name]))]
        for name, run in once.items()
    ]
    steps = ("import", "fit", "learn", "evaluate")
    totals = (sum(runs[step].seconds for step in steps) for runs in (once, tenfold))
    rows.append(["`import` to `evaluate`", *(f"{total:.1f} s" for total in totals)])
    sizes = (runs["import"].result for runs in (once, tenfold))
    header = ["Command", *("{dialogues:,} dialogues, {turns:,} turns".format(**s) for s in sizes)]
    print_table("Commands on DSTC2", header, rows)


def measure_small(scratch: Path) -> None:
    cache, study = {"NUMBA_CACHE_DIR": str(scratch / "cache")}, scratch / "b"
    runs = {
        "`demo --no-serve`, first run": command("demo", scratch / "a", "--no-serve", env=cache),
        "`demo --no-serve`, later runs": command("demo", study, "--no-serve", env=cache),
        **{f"`{name}`": command(name, study, env=cache) for name in SMALL},
    }
    times = {name: run.seconds for name, run in runs.items()}
    times["`--help`"] = _first_line("--help", env=cache)
    _first_line("serve", study, env=cache)  # compiles what only a server needs
    times["`serve`, until it is ready"] = _first_line("serve", study, env=cache)
    rows = [[name, f"{seconds:.1f} s"] for name, seconds in times.items()]
    print_table("Commands on the bundled study", ["Command", "Time"], rows)


def _first_line(*arguments: object, env: dict[str, str]) -> float:
    line, start = [sys.executable, "-m", "wozlab", *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.PIPE, env=os.environ | env) as process:
        assert process.stdout
        process.stdout.readline()
        seconds = time.perf_counter() - start
        process.terminate()
    return seconds
