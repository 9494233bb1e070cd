"""Throw-away PostgreSQL and Redis servers on loopback, for the benchmarks and the tests."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path
from typing import Self


def program(name: str) -> str | None:
    """Debian keeps these off an ordinary PATH."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(
        name, path=os.pathsep.join(map(str, [*os.get_exec_path(), "/usr/sbin", *versions]))
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Service:
    """A program that listens on `port`, with a scratch folder of its own."""

    stop_signal = signal.SIGTERM
    user: str | None = None

    def __init__(self) -> None:
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp())
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def command(self) -> list[str]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self) -> None:
        log, deadline = self.folder / "log", time.monotonic() + 60
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self._located(self.command()),
                stdout=output,
                stderr=output,
                cwd=self.folder,
                user=self.user,
            )
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(log.read_text())
            time.sleep(0.05)

    def stop(self) -> None:
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def _run(self, *command: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            self._located([*command]), capture_output=True, cwd=self.folder, user=self.user
        )

    @staticmethod
    def _located(command: list[str]) -> list[str]:
        if not (path := program(command[0])):
            raise SystemExit(f"Install {command[0]}.")
        return [path, *command[1:]]


class Redis(Service):
    stop_signal = signal.SIGKILL

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class PostgreSQL(Service):
    """It has the default settings, so commits are durable. Stopping it is a crash."""

    stop_signal = signal.SIGQUIT

    def __init__(self) -> None:
        super().__init__()
        self._numbers = count(1)
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        self._run(
            "initdb",
            "-D",
            "data",
            "-U",
            "woz",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ).check_returncode()

    def command(self) -> list[str]:
        return ["postgres", "-D", "data", "-k", "", *self._place()]

    def is_ready(self) -> bool:
        return self._run("pg_isready", *self._place()).returncode == 0

    def new_database(self, *options: str) -> str:
        name = f"study{next(self._numbers)}"
        self._run("createdb", *self._place(), "-U", "woz", *options, name).check_returncode()
        return f"postgresql://woz:any-password@127.0.0.1:{self.port}/{name}"

    def _place(self) -> list[str]:
        return ["-h", "127.0.0.1", "-p", str(self.port)]
