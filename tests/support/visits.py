"""Subjects and wizards who speak the socket protocol directly."""

import urllib.error
import urllib.request

import pytest

RATING = {"id": "liked", "text": "I liked it."}
# No questionnaires to click through, and replies that arrive at once.
brisk = pytest.mark.study(opening=[], closing=[], rating=[RATING], undo_seconds=0)
ANSWERS = {0: 2, 1: 4}  # yes to success, and the rating


def fetch(url):
    try:
        with urllib.request.urlopen(url) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


def waiting(server, url=None):
    subject = server.subject(server.admit(url))
    for stage in ("consent", "instructions"):
        assert subject.send("submit", 0, stage=stage) == {"stored": True}
    return subject


class Wizard:
    """One wizard's console, turned to one subject."""

    def __init__(self, server, subject, name="Ann"):
        self.console, self.session = server.wizard(name), subject.auth["token"].partition("-")[0]

    def ask(self, name, **fields):
        return self.console.ask(name, {"session": self.session, **fields})

    def send(self, kind, dialogue=1, **fields):
        return self.console.send(kind, dialogue, session=self.session, **fields)

    def label(self, *acts, dialogue=1):
        label = self.ask("sync")["label"]
        return self.send("label", dialogue, target=label["target"], acts=acts or label["acts"])

    def reply(self, *picked, dialogue=1, entity=None):
        desk = self.ask("desk", picked=picked, entity=entity)
        return self.send(
            "reply", dialogue, picked=picked, entity=desk["chosen"], text=desk["draft"]["text"]
        )


def greeted(server, url=None):
    subject = waiting(server, url)
    wizard = Wizard(server, subject)
    assert wizard.send("take", 0) == {"stored": True}
    return subject, wizard
