"""Many subjects at once on autopilot: the time from sending a message to seeing the reply."""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path
from random import Random

from ruamel.yaml import YAML

import wozlab
from benchmarks.measuring import print_table
from benchmarks.relay.pair import Page, Tally
from benchmarks.relay.servers import Server
from woz_core.study.document import to_yaml

SCRIPT = (
    "hi, I'm looking for a cheap resturant",
    "italian food please",
    "I don't care about the part of town",
    "is there anything else?",
    "how about indian food in the centre instead",
    "what is the phone number and address?",
    "thanks, goodbye",
)
LONGEST = 300  # seconds, after which a run is given up


class Subject(Page):
    """Types through the script again and again, one task each time."""

    def __init__(self, tally: Tally, token: str) -> None:
        super().__init__(tally, "subject", token)

    async def work(self, pause: float, until: float) -> None:
        """A message's delay counts from when it was due, even if it set off later."""
        tally = self._tally
        due = time.perf_counter() + tally.rng.uniform(0, pause)
        for number in count(1):
            for text in SCRIPT:
                if due > until:
                    return
                await asyncio.sleep(due - time.perf_counter())
                lines = len(self.shown) + 2
                await self.send("say", number, text=text)
                await self.reaches(lines)
                tally.latencies.append(time.perf_counter() - due)
                due += pause * tally.rng.uniform(0.5, 1.5)
            await self.send("finish", number)
            await self.send("submit", number, stage="rating", answers={0: 2})

    async def seat(self) -> None:
        for stage in ("consent", "instructions"):
            await self.send("submit", 0, stage=stage)
        await self.reaches(1)

    async def reaches(self, lines: int) -> None:
        await self._until(lambda: len(self.shown) >= lines)

    def _show(self, speaker: str, text: str) -> None:
        super()._show(speaker, text)
        self.wake()


async def _run(folder: Path, sessions: int, pause: float, seconds: float) -> dict[str, float]:
    server = Server(folder, [])
    tally = Tally([server.port], Random(0), side_traffic=True)
    try:
        await server.start()
        subjects = [Subject(tally, server.admit()) for _ in range(sessions)]
        async with asyncio.TaskGroup() as group:
            connections = [group.create_task(subject.stay_connected()) for subject in subjects]
            await asyncio.gather(*(subject.seat() for subject in subjects))
            cpu, until = server.cpu_seconds(), time.perf_counter() + seconds
            await asyncio.gather(*(subject.work(pause, until) for subject in subjects))
            cpu = server.cpu_seconds() - cpu
            for connection in connections:
                connection.cancel()
    finally:
        await server.kill()
    percentiles = statistics.quantiles(tally.latencies, n=100, method="inclusive")
    return {
        "replies": len(tally.latencies),
        "p50_ms": round(1000 * percentiles[49], 1),
        "p99_ms": round(1000 * percentiles[98], 1),
        "cpu_ms_per_reply": round(1000 * cpu / len(tally.latencies), 2),
        "peak_mb": round(server.peak_mb, 1),
    }


def measure(sessions: int = 100, pause: float = 2, seconds: float = 30) -> dict[str, float]:
    """On the demo's policy and understander, with no delay added on purpose."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "study")
        wozlab.demo(folder)
        path = folder / "study.yaml"
        changes = {
            "conditions": {"auto": {"autopilot": "sarsa", "think_seconds": 0}},
            "undo_seconds": 0,
            "tasks": {"count": 100},
            "recruitment": {},
            "opening": [],
            "rating": [],
        }
        path.write_text(to_yaml(dict(YAML().load(path)) | changes), "utf-8")
        return asyncio.run(asyncio.wait_for(_run(folder, sessions, pause, seconds), LONGEST))


def measure_all() -> None:
    rows = []
    for pause in (5, 2, 1):
        figures = measure(pause=pause)
        cells = ("{replies:,}", "{p50_ms:.0f} ms", "{p99_ms:.0f} ms", "{cpu_ms_per_reply:.1f} ms")
        rows.append([f"{pause} s", *(cell.format(**figures) for cell in cells)])
    header = ["Between one subject's messages", "Replies", "p50", "p99", "CPU a reply"]
    print_table("100 autopilot sessions at once", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.autopilot", description=__doc__)
    parser.add_argument("--sessions", type=int, default=100)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between messages")
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    if not (2 <= options.sessions <= 1000 and 0.25 <= options.pause <= options.seconds <= 120):
        parser.error("give 2 to 1000 sessions, and 0.25 <= pause <= seconds <= 120")
    print(json.dumps(measure(options.sessions, options.pause, options.seconds)))


if __name__ == "__main__":
    main()
