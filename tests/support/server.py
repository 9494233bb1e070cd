"""The real server in a process of its own, and a bare Socket.IO client for it."""

import http.client
import itertools
import json
import re
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing, suppress
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import simple_websocket

from benchmarks.services import free_port


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


def serve_command(folder, *options):
    return [sys.executable, "-m", "wozlab", "serve", folder, "--seed", "1", "--json", *options]


class RunningServer:
    def __init__(self, folder, *options):
        self.folder, self.port, self.options = folder, free_port(), options
        self.address = f"http://127.0.0.1:{self.port}"
        self.clients = []
        self.errors = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.start()

    def start(self):
        command = serve_command(self.folder, "--port", str(self.port), *self.options)
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self.errors)
        links = json.loads(self.process.stdout.readline() or "null")
        assert links, self.log
        self.subject_url, self.wizard_url = links["subject_url"], links["wizard_url"]
        self.researcher_url, self.pilot_url = links["researcher_url"], links["pilot_url"]
        self.chat_url, self.typist_url = links.get("chat_url"), links.get("typist_url")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    @property
    def log(self):
        self.errors.seek(0)
        return self.errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        self.process.terminate()
        self.process.communicate(timeout=20)
        with self.errors:
            log = self.log
        assert "Traceback" not in log, log
        assert self.process.returncode == 0

    def request(self, url, form=None, headers=None):
        """To this server, whatever host the URL names. A form or bytes make it a POST."""
        target = urlsplit(url)._replace(scheme="", netloc="").geturl()
        headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        method, body = "GET" if form is None else "POST", form
        body = urlencode(form) if isinstance(form, dict | list) else body
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(method, target, body, headers)
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
            return Response(response.status, response.headers, text)

    def sign_in(self, url):
        """The headers that a signed-in browser sends."""
        return {"Cookie": self.request(url).headers["Set-Cookie"].partition(";")[0]}

    def admit(self, url=None):
        return self.request(url or self.subject_url, {}).headers["Location"].rpartition("/")[2]

    def subject(self, token=None):
        return self.connect("/", {"token": token or self.admit()})

    def wizard(self, name="Ann"):
        return self.connect("/console", {}, self.sign_in(f"{self.wizard_url}&name={name}"))

    def connect(self, namespace, auth, headers=None):
        self.clients.append(Client(self.port, namespace, auth, headers))
        return self.clients[-1]


class Client:
    def __init__(self, port, namespace, auth, headers):
        self.auth, self.events, self.frames = auth, [], []
        self._prefix = "" if namespace == "/" else f"{namespace},"
        self._ids = itertools.count(1)
        url = f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
        self.wire = simple_websocket.Client.connect(url, headers=headers)
        self.wire.send(f"40{self._prefix}{json.dumps(auth)}")
        self.accepted = self.until("04")[0] == "0"

    def tell(self, name, *data):
        self.wire.send(f"42{self._prefix}{next(self._ids)}{json.dumps([name, *data])}")

    def ask(self, name, data=None):
        self.tell(name, data)
        return next(iter(self.until("3")[1]), None)

    def send(self, kind, dialogue=1, **fields):
        return self.ask(
            "send", {"id": str(uuid.uuid4()), "kind": kind, "dialogue": dialogue, **fields}
        )

    def hears(self, text):
        """Waits for an event that holds this text, unless one has come already."""
        while not any(text in json.dumps(event) for event in self.events):
            self.events.append(self.until("2")[1])
        return True

    def close(self):
        with suppress(simple_websocket.ConnectionClosed, OSError):
            self.wire.close()

    def until(self, kinds):
        for _ in range(10_000):
            frame = self.wire.receive(timeout=20)
            assert frame is not None, "the server did not answer"
            self.frames.append(frame)
            if frame == "2":
                assert self.frames[-3:] != ["2"] * 3, "the server only pings"
                self.wire.send("3")
            elif packet := re.fullmatch(r"4(\d)(?:/[^,]*,)?\d*(.*)", frame):
                kind, body = packet[1], json.loads(packet[2] or "null")
                if kind in kinds:
                    return kind, body
                self.events.append(body)
        raise AssertionError("the server says everything else")
