"""Subjects and wizards who speak the socket protocol directly."""

import resource
import time
from contextlib import contextmanager

import pytest

from tests.support import require

STORED = {"stored": True}
RATING = {"id": "liked", "text": "I liked it."}
# No questionnaires to click through, and replies that arrive at once.
brisk = pytest.mark.study(opening=[], closing=[], rating=[RATING], undo_seconds=0)
ANSWERS = {0: 2, 1: 4}  # yes to success, and the rating


def texts(subject):
    return [line["text"] for line in subject.ask("sync", 0)["lines"]]


@contextmanager
def disk_full(server):
    """The system refuses the server's writes past the start of a file, where its log fits."""
    require(hasattr(resource, "prlimit"), "run on Linux")
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, limits[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


def waiting(server, url=None):
    subject = server.subject(server.admit(url))
    for stage in ("consent", "instructions"):
        assert subject.send("submit", 0, stage=stage) == STORED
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
    assert wizard.send("take", 0) == STORED
    return subject, wizard


def until(subject, holds):
    """The subject's view, once it is so."""
    for _ in range(200):
        if holds(view := subject.ask("sync", 0)):
            return view
        time.sleep(0.1 if _ > 20 else 0.005)
    raise AssertionError(view)


def talking(server, url=None):
    """A subject in a study that needs no wizard."""
    subject = waiting(server, url)
    until(subject, lambda view: view["stage"] == "talking")
    return subject


def answered(subject):
    return until(subject, lambda view: not view["unanswered"])["lines"][-1]["text"]


def exchange(subject, text, dialogue=1):
    assert subject.send("say", dialogue, text=text) == STORED
    return answered(subject)
