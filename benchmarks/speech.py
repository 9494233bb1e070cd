"""The local recogniser: the time from upload to reply, and what other sessions feel of it.

The speech is synthetic, from espeak-ng.
"""

import argparse
import asyncio
import http.client
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np
from ruamel.yaml import YAML
from scipy.signal import resample_poly

import wozlab
from benchmarks.autopilot import Subject as Subject
from benchmarks.measuring import print_table
from benchmarks.relay.pair import Tally
from benchmarks.relay.servers import Server
from woz_core.speech import audio
from woz_core.study.document import to_yaml

MODEL = Path(__file__).parents[1] / ".ci" / "models" / "whisper-tiny"
SENTENCE = "I am looking for a cheap Italian restaurant in the north"
OTHERS, PAUSE, SECONDS = 20, 1.0, 10  # subjects who type, between their messages, and of a phase
LONGEST = 180  # seconds, after which a run is given up


def synthesise(text: str) -> bytes:
    said = subprocess.check_output(["espeak-ng", "-v", "en-gb", "-s", "150", "--stdout", text])
    header, sound = said[:44], np.frombuffer(said[44:], np.int16)  # a stream gives no true length
    rate = int.from_bytes(header[24:28], "little")
    return audio.encode(resample_poly(0.8 * sound, audio.RATE, rate).astype(np.int16))


def _upload(port: int, address: str, data: bytes) -> None:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", address, data)
        if (status := connection.getresponse().status) != 200:
            raise SystemExit(f"The server answered {status} to a recording.")


async def _speak(speaker: Subject, port: int, token: str, data: bytes) -> list[float]:
    """One utterance straight after another, so that the recogniser is never idle."""
    times: list[float] = []
    until = time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < until and len(times) < 24:
        lines, address = len(speaker.shown) + 2, f"/chat/{token}/speech?dialogue=1&at=0"
        await asyncio.to_thread(_upload, port, f"{address}&id=message-{len(times)}", data)
        await speaker.reaches(lines)
        times.append(time.perf_counter() - start)
    return times


async def _phase(server: Server, data: bytes | None) -> tuple[list[float], list[float]]:
    """The seconds until a reply: for the one who speaks, if any, and for those who type."""
    tally = Tally([server.port], Random(0), side_traffic=True)
    tokens = [server.admit() for _ in range(OTHERS + 1)]
    speaker, *others = subjects = [Subject(tally, token) for token in tokens]
    async with asyncio.TaskGroup() as group:
        connections = [group.create_task(subject.stay_connected()) for subject in subjects]
        await asyncio.gather(*(subject.seat() for subject in subjects))
        until = time.perf_counter() + SECONDS
        typing = asyncio.gather(*(other.work(PAUSE, until) for other in others))
        spoken = await _speak(speaker, server.port, tokens[0], data) if data else []
        await typing
        for connection in connections:
            connection.cancel()
    return spoken, tally.latencies


async def _run(folder: Path, data: bytes) -> list[list[str]]:
    server = Server(folder, [])
    try:
        await server.start()
        _, idle = await _phase(server, None)
        spoken, busy = await _phase(server, data)
    finally:
        await server.kill()
    seconds = (len(data) - 44) / 2 / audio.RATE
    return [
        _row(f"A {seconds:.1f} s utterance, from its upload", spoken),
        _row(f"{OTHERS} subjects who type, with the recogniser idle", idle),
        _row("The same, with it busy", busy),
    ]


def _row(name: str, times: list[float]) -> list[str]:
    figures = (statistics.median(times), max(times))
    return [name, str(len(times)), *(f"{1000 * figure:,.0f} ms" for figure in figures)]


def measure(model: str = str(MODEL)) -> None:
    """On autopilot, with no delay added on purpose."""
    condition = {"autopilot": "handcrafted", "think_seconds": 0, "listener": "recogniser"}
    changes: dict[str, object] = {
        "conditions": {"spoken": condition | {"recogniser": model}},
        "debrief": None,
        "undo_seconds": 0,
        "tasks": {"count": 100},
        "recruitment": {},
        "opening": [],
        "rating": [],
    }
    with tempfile.TemporaryDirectory() as scratch:
        wozlab.init(folder := Path(scratch, "study"), "restaurants")
        path = folder / "study.yaml"
        path.write_text(to_yaml(dict(YAML().load(path)) | changes), "utf-8")
        rows = asyncio.run(asyncio.wait_for(_run(folder, synthesise(SENTENCE)), LONGEST))
    header = ["Time to the reply", "Replies", "Median", "Longest"]
    print_table(f"Speech, recognised by {Path(model).name}", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speech", description=__doc__)
    parser.add_argument("--model", default=str(MODEL), help="a name, or a folder's whole path")
    measure(parser.parse_args().model)
