"""`wozlab serve` as a process that can be killed, and measured through Linux's /proc."""

import asyncio
import http.client
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.services import free_port


class Server:
    def __init__(self, folder: Path, options: Sequence[str], under: Sequence[str] = ()) -> None:
        self.port, self.peak_mb = free_port(), 0.0
        self._command = [*under, sys.executable, "-m", "wozlab", "serve", str(folder), "--json"]
        self._command += ["--port", str(self.port), *options]
        self._cpu = 0.0

    async def start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            *self._command, stdout=asyncio.subprocess.PIPE
        )
        assert self._process.stdout
        self._links = json.loads(await self._process.stdout.readline())
        self._cpu -= self._cpu_so_far()

    def cpu_seconds(self) -> float:
        """Of all its lives and all their threads, apart from starting up."""
        return self._cpu + self._cpu_so_far()

    async def kill(self) -> None:
        if self._process.returncode is None:
            self._cpu = self.cpu_seconds()
            [peak] = re.findall(r"VmHWM:\s*(\d+)", self._proc("status"))
            self.peak_mb = max(self.peak_mb, int(peak) / 1024)
            self._process.kill()
            await self._process.wait()

    def admit(self) -> str:
        """A new subject's token."""
        return self._header("POST", self._links["subject_url"], "Location").rpartition("/")[2]

    def sign_in(self, name: str) -> str:
        """A wizard's cookie."""
        link = f"{self._links['wizard_url']}&name={name}"
        return self._header("GET", link, "Set-Cookie").partition(";")[0]

    def _header(self, method: str, url: str, name: str) -> str:
        parts = urlsplit(url)
        with closing(http.client.HTTPConnection(parts.netloc)) as connection:
            connection.request(method, f"{parts.path}?{parts.query}")
            response = connection.getresponse()
            if response.status != 303:
                raise SystemExit(f"The server answered {response.status}. Try fewer --pairs.")
            return response.headers[name]

    def _proc(self, name: str) -> str:
        return Path(f"/proc/{self._process.pid}/{name}").read_text()

    def _cpu_so_far(self) -> float:
        user, system = self._proc("stat").rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
