"""The Socket.IO side. A handler is named for its event.

A command is stored, then both sides are told, and then it is acknowledged with `stored`. An ack
with `error` is final. One with `retry`, or with nothing in it, means that nothing was stored.
"""

import logging
from collections.abc import Callable
from typing import Any

import msgspec
from flask import request
from flask_socketio import Namespace, SocketIO, join_room, leave_room

from woz_core.errors import WozlabError
from woz_core.store.database import StoreError, now
from woz_web.access import Access
from woz_web.sessions import desk, views
from woz_web.sessions.commands import SubjectCommand, WizardCommand
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.sessions.views import View

SUBJECTS, WIZARDS = "/", "/console"
log = logging.getLogger(__name__)


def _sid() -> str:
    return str(request.sid)  # type: ignore[attr-defined]


def _read(data: object, shape: Any, refusal: str = "That is too long, or unreadable.") -> Any:
    """Going through JSON refuses text that could not be stored, such as half an emoji."""
    try:
        return msgspec.json.decode(msgspec.json.encode(data), type=shape)
    except (msgspec.ValidationError, UnicodeEncodeError, OverflowError, RecursionError, TypeError):
        raise WozlabError(refusal) from None


class Exchange:
    """Carries what happens in the lab to everyone who should see it."""

    def __init__(self, socketio: SocketIO, lab: Lab, sign: Callable[[str], str]) -> None:
        self.lab, self.sign, self._socketio = lab, sign, socketio
        lab.on_change, lab.on_trouble = self._changed, self._trouble

    def answer(self, work: Callable[[], View | None]) -> View:
        try:
            return work() or {"stored": True}
        except StoreError as error:
            self._trouble(error)
            return {"retry": True}
        except WozlabError as error:
            return {"error": str(error)}

    def announce(self, session: LiveSession) -> None:
        self._socketio.emit("queue", [views.in_queue(session)], namespace=WIZARDS)

    def announce_wizards(self) -> None:
        self._socketio.emit("wizards", sorted(+self.lab.wizards), namespace=WIZARDS)

    def _changed(self, session: LiveSession, seq: int, shown: int) -> None:
        """The subject's page hears nothing of what goes on backstage, not even that it does."""
        room = session.record.id
        if session.shown > shown:
            self._socketio.emit("update", views.for_subject(session, shown, self.sign), to=room)
        self._socketio.emit("update", views.for_wizard(session, seq), to=room, namespace=WIZARDS)
        self.announce(session)

    def _trouble(self, error: StoreError) -> None:
        log.error("%s", error)
        self._socketio.emit("trouble", f"Nothing is being saved. {error}", namespace=WIZARDS)


class Side(Namespace):  # type: ignore[misc]
    def __init__(self, namespace: str, exchange: Exchange, access: Access) -> None:
        super().__init__(namespace)
        self.exchange, self.lab, self.access = exchange, exchange.lab, access


class Status(msgspec.Struct):
    typing: bool
    seen: int


class SubjectSide(Side):
    def __init__(self, exchange: Exchange, access: Access) -> None:
        super().__init__(SUBJECTS, exchange, access)
        self._sessions: dict[str, LiveSession] = {}

    def on_connect(self, auth: object = None) -> bool:
        session = self.access.subject(auth.get("token") if isinstance(auth, dict) else None)
        if session:
            self._sessions[_sid()] = session
            join_room(session.record.id)
            session.presence.pages += 1
            self.exchange.announce(session)
        return session is not None

    def on_disconnect(self, _reason: object = None) -> None:
        if session := self._sessions.pop(_sid(), None):
            presence = session.presence
            presence.pages, presence.left_at, presence.typing = presence.pages - 1, now(), False
            self.exchange.announce(session)

    def on_sync(self, data: object = 0) -> View:
        return self._with(
            data, int, lambda s, after: views.for_subject(s, after, self.exchange.sign)
        )

    def on_send(self, data: object = None) -> View:
        return self._with(data, SubjectCommand, self.lab.from_subject)

    def on_status(self, data: object = None) -> View:
        def note(session: LiveSession, status: Status) -> None:
            session.presence.typing, session.presence.seen = status.typing, status.seen
            self.exchange.announce(session)

        return self._with(data, Status, note)

    def _with(
        self, data: object, shape: Any, work: Callable[[LiveSession, Any], View | None]
    ) -> View:
        session = self._sessions[_sid()]
        return self.exchange.answer(
            lambda: work(session, _read(data, shape, session.file.words["unreadable"]))
        )


class About(msgspec.Struct):
    """A wizard's request names its session."""

    session: str
    after: int = 0
    text: str = ""


class WizardSide(Side):
    def __init__(self, exchange: Exchange, access: Access) -> None:
        super().__init__(WIZARDS, exchange, access)
        self._names: dict[str, str] = {}

    def on_connect(self, _auth: object = None) -> bool:
        if name := self.access.wizard():
            self._names[_sid()] = name
            self.lab.wizards[name] += 1
            self.exchange.announce_wizards()
        return name is not None

    def on_disconnect(self, _reason: object = None) -> None:
        if name := self._names.pop(_sid(), None):
            self.lab.wizards[name] -= 1
            self.exchange.announce_wizards()

    def on_queue(self, _data: object = None) -> View:
        entries = [views.in_queue(session) for session in self.lab.sessions.values()]
        return {"entries": entries, "wizards": sorted(+self.lab.wizards)}

    def on_rehearse(self, _data: object = None) -> View:
        def admit() -> View:
            self.lab.edition.study.require_entities()
            return {"session": self.lab.admit("rehearsal").record.id}

        return self.exchange.answer(admit)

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
        name = self._names[_sid()]
        return self._about(
            data, lambda s, _: self.lab.from_wizard(s, _read(data, WizardCommand), name)
        )

    def _about(self, data: object, work: Callable[[LiveSession, About], View | None]) -> View:
        def find_and_work() -> View | None:
            about = _read(data, About)
            if not (session := self.lab.sessions.get(about.session)):
                raise WozlabError("This study has no such session. Reload the page.")
            return work(session, about)

        return self.exchange.answer(find_and_work)
