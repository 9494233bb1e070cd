"""The real server in a process of its own, and a bare Socket.IO client for it."""

import http.cookiejar
import itertools
import json
import re
import subprocess
import sys
import tempfile
import urllib.request
import uuid
from urllib.parse import urlsplit

import simple_websocket


class RunningServer:
    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.clients = []
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.start()

    def start(self):
        command = ["serve", self.folder, "--port", str(self.port), "--seed", "1", "--json"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "wozlab", *command], stdout=subprocess.PIPE, stderr=self.errors
        )
        links = json.loads(self.process.stdout.readline())
        self.subject_url, self.wizard_url = links["subject_url"], links["wizard_url"]
        self.researcher_url, self.pilot_url = links["researcher_url"], links["pilot_url"]
        self.port = urlsplit(self.subject_url).port
        self.address = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        self.process.terminate()
        self.process.communicate(timeout=20)
        self.errors.seek(0)
        with self.errors:
            log = self.errors.read()
        assert "Traceback" not in log, log
        assert self.process.returncode == 0

    def admit(self, url=None):
        with urllib.request.urlopen(url or self.subject_url, data=b"") as page:
            return page.url.rpartition("/")[2]

    def subject(self, token=None):
        return self.connect("/", {"token": token or self.admit()})

    def wizard(self, name="Ann"):
        jar = http.cookiejar.CookieJar()
        urllib.request.build_opener(urllib.request.HTTPCookieProcessor(jar)).open(
            f"{self.wizard_url}&name={name}"
        ).close()
        return self.connect(
            "/console", {}, {"Cookie": "; ".join(f"{c.name}={c.value}" for c in jar)}
        )

    def connect(self, namespace, auth, headers=None):
        self.clients.append(Client(self.port, namespace, auth, headers))
        return self.clients[-1]


class Client:
    def __init__(self, port, namespace, auth, headers):
        self.auth, self.events, self.frames = auth, [], []
        self._prefix = "" if namespace == "/" else f"{namespace},"
        self._ids = itertools.count(1)
        url = f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
        self._wire = simple_websocket.Client.connect(url, headers=headers)
        self._wire.send(f"40{self._prefix}{json.dumps(auth)}")
        self.accepted = self._until("04")[0] == "0"

    def ask(self, name, data=None):
        self._wire.send(f"42{self._prefix}{next(self._ids)}{json.dumps([name, data])}")
        return next(iter(self._until("3")[1]), None)

    def send(self, kind, dialogue=1, **fields):
        return self.ask(
            "send", {"id": str(uuid.uuid4()), "kind": kind, "dialogue": dialogue, **fields}
        )

    def close(self):
        if self._wire.connected:
            self._wire.close()

    def _until(self, kinds):
        while True:
            frame = self._wire.receive(timeout=20)
            assert frame is not None, "the server did not answer"
            self.frames.append(frame)
            if frame == "2":
                self._wire.send("3")
            elif packet := re.fullmatch(r"4(\d)(?:/[^,]*,)?\d*(.*)", frame):
                kind, body = packet[1], json.loads(packet[2])
                if kind in kinds:
                    return kind, body
                self.events.append(body)
