"""Subjects who speak, and typists, over HTTP."""

import json
import re
import uuid

import numpy as np

from tests.support import eventually
from woz_core.speech import audio


def tone(seconds=1, level=0.3):
    wave = level * 2**15 * np.sin(np.arange(round(seconds * audio.RATE)) / 10)
    return audio.encode(wave.astype(np.int16))


def upload(server, subject, data, id=None, dialogue=1, at=0):
    query = f"id={id or uuid.uuid4()}&dialogue={dialogue}&at={at}"
    response = server.request(f"/chat/{subject.auth['token']}/speech?{query}", data)
    return response.status, json.loads(response.text)


def recordings(folder):
    return sorted(path for path in (folder / "recordings").rglob("*") if path.is_file())


def last_line(wizard):
    """Once it waits for no words."""
    assert eventually(lambda: not wizard.ask("sync")["lines"][-1]["awaits"])
    return wizard.ask("sync")["lines"][-1]


class Staff:
    """The requests of the typist's and the annotator's pages."""

    def __init__(self, server):
        self._server, self.headers = server, server.sign_in(server.researcher_url)
        page = server.request("/typist", None, self.headers).text
        self._token = re.search(r'data-token="(\w+)"', page)[1]

    def post(self, address, **work):
        form = {"token": self._token, "work": json.dumps(work)}
        return json.loads(self._server.request(address, form, self.headers).text)

    def look(self, typist="Tim", **work):
        return self.post("/typist/next", typist=typist, **work)

    def type(self, text):
        job = self.look()["next"]
        return self.look(session=job["session"], target=job["target"], text=text)

    def annotate(self, step, **work):
        return self.post(f"/annotate/{step}", annotator="Ada", **work)
