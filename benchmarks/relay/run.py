"""One run: start the servers, seat the pairs, let them talk, and check what was stored."""

import asyncio
import resource
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import wozlab
from benchmarks import services
from benchmarks.relay import syncs
from benchmarks.relay.audit import GREETING, Faults, audit
from benchmarks.relay.pair import Page, Tally
from benchmarks.relay.servers import Server

STUDY = f"title: Relay\nundo_seconds: 0\nopening: []\ntemplates:\n  welcomemsg: {GREETING}\n"
LONGEST = 900  # seconds, after which a run is given up
DELIVERY = 30  # seconds that the last messages get to arrive


class Plan(NamedTuple):
    pairs: int
    rate: float | None = None
    kills: int = 0
    messages: int = 10_000  # at least, in a run with kills
    seconds: float = 15  # of a run with none
    servers: int = 1
    side_traffic: bool = False
    trace_syncs: bool = False
    seed: int = 0


def measure(plan: Plan) -> dict[str, float]:
    if plan.trace_syncs and (plan.kills or plan.servers > 1):
        raise SystemExit("--trace-syncs follows one server, which is not killed.")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "study.yaml").write_text(STUDY)
        options, redis = [], None
        if plan.servers > 1:
            redis = stack.enter_context(services.Redis())
            database = stack.enter_context(services.PostgreSQL()).new_database()
            options = ["--database", database, "--redis", redis.url]
        trace = folder / "calls.log"
        under = syncs.tracing(trace) if plan.trace_syncs else ()
        run = _Run(plan, [Server(folder, options, under) for _ in range(plan.servers)], redis)
        figures = asyncio.run(asyncio.wait_for(run.go(), LONGEST))
        if plan.trace_syncs:
            figures["unsynced"] = syncs.unsynced(
                run.tally.acknowledged, stack.enter_context(trace.open())
            )
        return figures | _check(folder, run.pairs, run.tally)._asdict()


class _Run:
    def __init__(self, plan: Plan, servers: list[Server], redis: services.Redis | None) -> None:
        self._plan, self._servers, self._redis = plan, servers, redis
        self.tally = Tally(
            [server.port for server in servers], Random(plan.seed), plan.side_traffic
        )
        self.pairs: list[tuple[Page, Page]] = []
        self._pages: list[Page] = []
        self._disconnects = 0

    async def go(self) -> dict[str, float]:
        try:
            await asyncio.gather(*(server.start() for server in self._servers))
            self._admit()
            async with asyncio.TaskGroup() as group:
                connections = [group.create_task(page.stay_connected()) for page in self._pages]
                await asyncio.gather(*(self._seat(*pair) for pair in self.pairs))
                await asyncio.sleep(0.5)
                figures = await self._talk()
                for connection in connections:
                    connection.cancel()
        finally:
            await asyncio.gather(*(server.kill() for server in self._servers))
        return figures | {"peak_mb": round(max(server.peak_mb for server in self._servers), 1)}

    def _admit(self) -> None:
        for n in range(self._plan.pairs):
            server = self._servers[n % len(self._servers)]
            token, cookie = server.admit(), server.sign_in(f"w{n}")
            pair = Page(self.tally, f"s{n}", token), Page(self.tally, f"w{n}", token, cookie)
            self.pairs.append(pair)
            self._pages += pair

    async def _seat(self, subject: Page, wizard: Page) -> None:
        for stage in ("consent", "instructions"):
            await subject.send("submit", 0, stage=stage)
        await wizard.send("take", 0)

    async def _talk(self) -> dict[str, float]:
        plan, tally = self._plan, self.tally
        began, cpu = time.perf_counter(), self._cpu()
        async with asyncio.TaskGroup() as group:
            for page in self._pages:
                group.create_task(page.talk(plan.rate and 2 / plan.rate))
            if plan.kills:
                group.create_task(self._disconnect())
            await (self._kill() if plan.kills else asyncio.sleep(plan.seconds))
            speed = len(tally.acknowledged) / (time.perf_counter() - began)
            tally.stopping = True
            for page in self._pages:
                page.wake()
        deadline = time.perf_counter() + DELIVERY
        while time.perf_counter() < deadline and not self._delivered():
            await asyncio.sleep(0.1)
        percentiles = statistics.quantiles(tally.latencies, n=100, method="inclusive")
        return {
            "messages_per_second": round(speed, 1),
            "p50_ms": round(1000 * percentiles[49], 1),
            "p99_ms": round(1000 * percentiles[98], 1),
            "cpu_ms_per_message": round(1000 * (self._cpu() - cpu) / len(tally.acknowledged), 3),
            "acknowledged": len(tally.acknowledged),
            "disconnects": self._disconnects,
        }

    def _cpu(self) -> float:
        return sum(server.cpu_seconds() for server in self._servers)

    def _delivered(self) -> bool:
        return not self.tally.due and all(len(s.shown) == len(w.shown) for s, w in self.pairs)

    async def _disconnect(self) -> None:
        while not self.tally.stopping:
            await asyncio.sleep(self.tally.rng.expovariate(len(self._pages) / 4))
            if wire := self.tally.rng.choice(self._pages).wire:
                wire.cut()
                self._disconnects += 1

    async def _kill(self) -> None:
        """Each kill falls in full flow. Redis is down for the middle third of the run."""
        plan, acknowledged = self._plan, self.tally.acknowledged
        for spell in range(plan.kills + 1):
            if self._redis and spell == (plan.kills + 1) // 3:
                self._redis.stop()
            enough = len(acknowledged) + plan.messages / (plan.kills + 1)
            while len(acknowledged) < enough:
                await asyncio.sleep(self.tally.rng.uniform(0, 0.05))
            if self._redis and spell == 2 * (plan.kills + 1) // 3 - 1:
                await asyncio.to_thread(self._redis.start)
            if spell < plan.kills:
                victim = self.tally.rng.choice(self._servers)
                await victim.kill()
                await victim.start()


def _check(folder: Path, pairs: Sequence[tuple[Page, Page]], tally: Tally) -> Faults:
    stored, sent = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for dialogue in wozlab.dialogues(folder):
        sides = (side for turn in dialogue.turns for side in (turn.system, turn.user) if side)
        stored[dialogue.subject] += (text for side in sides for text in side.text.split("\n"))
    for text in tally.acknowledged:
        sent[text.split()[0]].append(text)
    faults = [
        audit(sent[s.name] + sent[w.name], stored[f"subject-{s.session}"], s.shown, w.shown)
        for s, w in pairs
    ]
    return Faults(*map(sum, zip(*faults, strict=True)))
