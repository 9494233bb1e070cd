"""A subject's page and a wizard's console, keeping to the same protocol as the real ones."""

import asyncio
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from benchmarks.relay.wire import Wire

AHEAD = 5  # messages that a side may send beyond the number that it has received
WORDS = "I would like somewhere cheap in the north of town, please"


@dataclass
class Tally:
    """What all pages share."""

    ports: Sequence[int]
    rng: Random
    side_traffic: bool
    acknowledged: list[str] = field(default_factory=list)
    due: dict[str, float] = field(default_factory=dict)  # of messages that are on their way
    latencies: list[float] = field(default_factory=list)
    stopping: bool = False


class Page:
    def __init__(self, tally: Tally, name: str, token: str, cookie: str = "") -> None:
        """A page with a cookie is a console."""
        self.name, self.session = name, token.partition("-")[0]
        self.shown: list[str] = []
        self.wire: Wire | None = None
        self._tally, self._token, self._cookie = tally, token, cookie
        self._about = {"session": self.session} if cookie else {}
        self._speaker = "system" if cookie else "user"
        self._seq = self._received = 0
        self._changed = asyncio.Event()

    async def stay_connected(self) -> None:
        """Each time to any of the servers, as behind a load balancer."""
        namespace, auth = ("/console", {}) if self._cookie else ("/", {"token": self._token})
        loop = asyncio.get_running_loop()
        while True:
            with suppress(OSError):
                port = self._tally.rng.choice(self._tally.ports)
                _, wire = await loop.create_connection(
                    lambda: Wire(namespace, auth, self._cookie, self._receive), "127.0.0.1", port
                )
                try:
                    if await wire.opened:
                        self.wire = wire
                        self._sync()
                        self._changed.set()
                        await wire.closed
                finally:
                    self.wire = None
                    wire.cut()
            await asyncio.sleep(self._tally.rng.uniform(0.1, 0.3))

    async def send(self, kind: str, dialogue: int, **fields: object) -> None:
        command = {"id": uuid.uuid4().hex, "kind": kind, "dialogue": dialogue}
        while True:
            await self._until(lambda: self.wire and not self.wire.closed.done())
            assert self.wire
            answer = await self.wire.ask("send", command | fields | self._about) or {}
            if answer.get("stored"):
                return
            if "error" in answer:
                raise RuntimeError(f"{kind} was refused: {answer['error']}")
            if answer:
                await asyncio.sleep(1)

    async def talk(self, pause: float | None) -> None:
        """A paced message's delay counts from when it was due, even if it set off later."""
        tally, number = self._tally, 0
        due = time.perf_counter() + tally.rng.uniform(0, pause or 0)
        while True:
            if pause:
                await asyncio.sleep(due - time.perf_counter())
            while number >= self._received + AHEAD and not tally.stopping:
                await self._change()
            if tally.stopping:
                return
            text = f"{self.name} {number} {WORDS}"
            tally.due[text] = due if pause else time.perf_counter()
            if self._cookie:
                await self.send("reply", 1, picked=[], text=text, edited=True)
            else:
                self._status(typing=True)
                self._status(typing=False)
                await self.send("say", 1, text=text)
            tally.acknowledged.append(text)
            number, due = number + 1, due + (pause or 0)

    def wake(self) -> None:
        self._changed.set()

    async def _change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    async def _until(self, holds: Callable[[], object]) -> None:
        while not holds():
            await self._change()

    def _sync(self) -> None:
        if self.wire:
            about = self._about | {"after": self._seq} if self._cookie else self._seq
            self.wire.ask("sync", about).add_done_callback(
                lambda done: self._receive(done.result())
            )

    def _status(self, typing: bool) -> None:
        if self._tally.side_traffic and self.wire:
            self.wire.tell("status", {"typing": typing, "seen": self._seq})

    def _receive(self, update: Any) -> None:
        if not update:
            return
        if update.get("retry"):
            asyncio.get_running_loop().call_later(1, self._sync)
        elif update["after"] > self._seq:
            self._sync()
        elif update["seq"] > self._seq:
            for line in update["lines"]:
                if line["seq"] > self._seq:
                    self._show(line["speaker"], line["text"])
            self._seq = update["seq"]
            if self._cookie and self._tally.side_traffic and self.wire:
                self.wire.ask("desk", self._about)
            elif not self._cookie and any(line["speaker"] == "system" for line in update["lines"]):
                self._status(typing=False)

    def _show(self, speaker: str, text: str) -> None:
        self.shown.append(text)
        if speaker != self._speaker and (due := self._tally.due.pop(text, None)):
            self._tally.latencies.append(time.perf_counter() - due)
            self._received += 1
            self._changed.set()
