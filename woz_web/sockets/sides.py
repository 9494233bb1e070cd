"""One subject's page, and one wizard's console. A handler is named for its event."""

from contextlib import suppress
from typing import Any

import msgspec

from woz_core.corpus.labelling import interpret
from woz_core.errors import WozlabError
from woz_core.store.backends import StoreError
from woz_web.access.rules import WIZARDS
from woz_web.sessions import desk, subject_view, wizard_rules, wizard_view
from woz_web.sessions.commands import SubjectCommand, Take, TakeOver, WizardCommand
from woz_web.sessions.presence import Status
from woz_web.sessions.session import LiveSession
from woz_web.sessions.views import View
from woz_web.sockets.exchange import Exchange, desk_of


class About(msgspec.Struct):
    """A wizard's request names its session."""

    session: str
    after: int = 0
    text: str = ""
    reply: bool = False  # whether `text` holds the wizard's own acts, and not the subject's


def _read(data: object, shape: Any, refusal: str = "That is too long, or unreadable.") -> Any:
    """Going through JSON refuses text that could not be stored, such as half an emoji."""
    try:
        return _DECODERS[shape].decode(msgspec.json.encode(data))
    except msgspec.DecodeError, UnicodeEncodeError, OverflowError, RecursionError, TypeError:
        raise WozlabError(refusal) from None


_DECODERS: dict[object, msgspec.json.Decoder[Any]] = {
    shape: msgspec.json.Decoder(shape)
    for shape in (int, Status, SubjectCommand, About, desk.Choices, WizardCommand)
}


class SubjectSide:
    """No event names a session, so a page can reach none but its own."""

    def __init__(self, exchange: Exchange, sid: str, session: LiveSession) -> None:
        self._exchange, self._lab, self._sid, self._session = exchange, exchange.lab, sid, session
        self._refusal = session.file.words["unreadable"]

    def enter(self) -> None:
        self._exchange.join(self._sid, self._session.record.id)
        self._lab.attendance.page(self._session, 1)

    def leave(self) -> None:
        self._lab.attendance.page(self._session, -1)

    def on_sync(self, data: object) -> View:
        after = _read(data, int, self._refusal)
        return subject_view.for_subject(self._session, after, self._exchange.sign)

    def on_send(self, data: object) -> None:
        self._lab.from_subject(self._session, _read(data, SubjectCommand, self._refusal))

    def on_status(self, data: object) -> None:
        self._lab.attendance.status(self._session, _read(data, Status, self._refusal))


class WizardSide:
    def __init__(self, exchange: Exchange, sid: str, name: str) -> None:
        self._exchange, self._lab, self._sid, self._name = exchange, exchange.lab, sid, name
        self._following: str | None = None

    def enter(self) -> None:
        self._exchange.join(self._sid, desk_of(self._name), WIZARDS)
        self._lab.attendance.console(self._name, 1)

    def leave(self) -> None:
        self._lab.attendance.console(self._name, -1)

    def on_queue(self, _data: object) -> View:
        """A session that is left out has not begun, or has ended."""
        sessions = filter(wizard_view.listing, self._lab.sessions.values())
        return {
            "entries": [wizard_view.in_queue(session) for session in sessions],
            "wizards": sorted(self._lab.attendance.wizards),
            "trouble": self._lab.trouble,
        }

    def on_rehearse(self, _data: object) -> View:
        self._lab.edition.study.require_entities()
        return {"session": self._lab.admit("rehearsal").record.id}

    def on_sync(self, data: object) -> View:
        """Also makes this the one session whose updates the console gets."""
        session, about = self._about(data)
        if self._following:
            self._exchange.sockets.leave_room(self._sid, self._following, WIZARDS)
        self._following = about.session
        self._exchange.join(self._sid, about.session, WIZARDS)
        return wizard_view.for_wizard(session, about.after)

    def on_desk(self, data: object) -> View:
        return desk.desk(self._about(data)[0], _read(data, desk.Choices))

    def on_interpret(self, data: object) -> View:
        session, about = self._about(data)
        if about.reply:
            return {"acts": [str(act) for act in wizard_rules.own_acts(session, about.text)]}
        return {"acts": interpret(session.edition.study, about.text, session.asked)}

    def on_send(self, data: object) -> None:
        session, command = self._about(data)[0], _read(data, WizardCommand)
        if isinstance(command, Take | TakeOver):  # who is online, at any server, must be known
            with suppress(StoreError):
                self._exchange.meet_peers()
        self._lab.from_wizard(session, command, self._name)

    def _about(self, data: object) -> tuple[LiveSession, About]:
        about = _read(data, About)
        if not (session := self._lab.find(about.session)):
            raise WozlabError("This study has no such session. Reload the page.")
        return session, about
