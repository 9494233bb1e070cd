"""The Socket.IO side. A handler is named for its event.

A command is stored, then the other side is told, and its ack carries its event's number. An ack
with `error` is final. One with `retry`, or with nothing in it, means that nothing was stored.
"""

import logging
from collections import Counter
from collections.abc import Callable
from typing import Any

import msgspec
from flask import request
from flask_socketio import Namespace, SocketIO, join_room, leave_room

from woz_core.errors import WozlabError
from woz_core.store.database import StoreError
from woz_web.access import Access
from woz_web.sessions import desk, views
from woz_web.sessions.commands import Command, SubjectCommand, WizardCommand
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.sessions.views import View

SUBJECTS, WIZARDS = "/", "/console"
log = logging.getLogger(__name__)


def _sid() -> str:
    return str(request.sid)  # type: ignore[attr-defined]


def _read(data: object, shape: Any) -> Any:
    """Going through JSON refuses text that could not be stored, such as half an emoji."""
    try:
        return msgspec.json.decode(msgspec.json.encode(data), type=shape)
    except (msgspec.ValidationError, UnicodeEncodeError, OverflowError, RecursionError, TypeError):
        raise WozlabError("That message is empty, too long or unreadable.") from None


class Exchange:
    """Carries what happens in the lab to everyone who should see it."""

    def __init__(self, socketio: SocketIO, lab: Lab) -> None:
        self.lab = lab
        self.present: Counter[str] = Counter()  # each session's open subject pages
        self._socketio = socketio
        self._numbers: dict[str, int] = {}

    def submit(self, session: LiveSession, command: Command) -> View:
        before, name = session.seq, session.record.id
        seq = self.lab.submit(session, command)
        if session.seq > before:
            self._socketio.emit("update", views.for_subject(session, before), to=name)
            self._socketio.emit(
                "update", views.for_wizard(session, before), to=name, namespace=WIZARDS
            )
            self.announce(session)
        return {"seq": seq}

    def answer(self, work: Callable[[], View]) -> View:
        try:
            return work()
        except StoreError as error:
            log.error("%s", error)
            self._socketio.emit("trouble", f"Nothing is being saved. {error}", namespace=WIZARDS)
            return {"retry": True}
        except WozlabError as error:
            return {"error": str(error)}

    def announce(self, session: LiveSession) -> None:
        self._socketio.emit("queue", [self.entry(session)], namespace=WIZARDS)

    def entry(self, session: LiveSession) -> View:
        name = session.record.id
        if name not in self._numbers:
            self._numbers = {other: n for n, other in enumerate(self.lab.sessions, 1)}
        return views.in_queue(session, self._numbers[name], self.present[name] > 0)


class Side(Namespace):  # type: ignore[misc]
    def __init__(self, namespace: str, exchange: Exchange, access: Access) -> None:
        super().__init__(namespace)
        self.exchange, self.access = exchange, access


class SubjectSide(Side):
    def __init__(self, exchange: Exchange, access: Access) -> None:
        super().__init__(SUBJECTS, exchange, access)
        self._sessions: dict[str, LiveSession] = {}

    def on_connect(self, auth: object = None) -> bool:
        session = self.access.subject(auth.get("token") if isinstance(auth, dict) else None)
        if session:
            self._sessions[_sid()] = session
            join_room(session.record.id)
            self.exchange.present[session.record.id] += 1
            self.exchange.announce(session)
        return session is not None

    def on_disconnect(self, _reason: object = None) -> None:
        if session := self._sessions.pop(_sid(), None):
            self.exchange.present[session.record.id] -= 1
            self.exchange.announce(session)

    def on_sync(self, after: object = 0) -> View:
        return self.exchange.answer(
            lambda: views.for_subject(self._sessions[_sid()], _read(after, int))
        )

    def on_send(self, data: object = None) -> View:
        session = self._sessions[_sid()]
        return self.exchange.answer(
            lambda: self.exchange.submit(session, _read(data, SubjectCommand))
        )


class About(msgspec.Struct):
    """A wizard's request names its session."""

    session: str
    after: int = 0
    text: str = ""


class WizardSide(Side):
    def __init__(self, exchange: Exchange, access: Access) -> None:
        super().__init__(WIZARDS, exchange, access)

    def on_connect(self, _auth: object = None) -> bool:
        return self.access.is_wizard()

    def on_queue(self, _data: object = None) -> list[View]:
        return [self.exchange.entry(session) for session in self.exchange.lab.sessions.values()]

    def on_sync(self, data: object = None) -> View:
        """Also makes this the one session whose updates the console gets."""

        def follow(session: LiveSession, about: About) -> View:
            for room in self.rooms(_sid()):
                if room != _sid():
                    leave_room(room)
            join_room(about.session)
            return views.for_wizard(session, about.after)

        return self._about(data, follow)

    def on_desk(self, data: object = None) -> View:
        return self._about(data, lambda session, _: desk.desk(session, _read(data, desk.Choices)))

    def on_interpret(self, data: object = None) -> View:
        return self._about(
            data, lambda session, about: {"acts": desk.interpret(session, about.text)}
        )

    def on_send(self, data: object = None) -> View:
        return self._about(
            data, lambda session, _: self.exchange.submit(session, _read(data, WizardCommand))
        )

    def _about(self, data: object, work: Callable[[LiveSession, About], View]) -> View:
        def find_and_work() -> View:
            about = _read(data, About)
            if not (session := self.exchange.lab.sessions.get(about.session)):
                raise WozlabError("This study has no such session. Reload the page.")
            return work(session, about)

        return self.exchange.answer(find_and_work)
