"""Carries what happens in the lab to everyone at this server who should see it."""

from collections.abc import Callable
from typing import Any

from woz_web.access.rules import SUBJECTS, WIZARDS
from woz_web.sessions import subject_view, wizard_view
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession


def desk_of(wizard: str | None) -> str:
    """The room of one wizard's consoles. A session's room is named by its id."""
    return f"wizard {wizard or ''}"


class Exchange:
    """A turn goes at once, to its own pair. What every console needs goes out in bulletins."""

    def __init__(
        self, sockets: Any, lab: Lab, sign: Callable[[str], str], meet_peers: Callable[[], None]
    ) -> None:
        self.sockets, self.lab, self.sign, self.meet_peers = sockets, lab, sign, meet_peers
        self._listed = {session: wizard_view.listing(session) for session in lab.sessions.values()}
        self._moved: set[LiveSession] = set()
        self._wizards: set[str] = set()
        lab.on_trouble = lambda: sockets.emit("trouble", lab.trouble, namespace=WIZARDS)
        lab.ledger.listeners.append(self._changed)
        lab.attendance.on_change = self._announce

    def send_bulletin(self) -> None:
        lab = self.lab
        if self._wizards != lab.attendance.wizards:
            self._wizards = lab.attendance.wizards
            self.sockets.emit("wizards", sorted(self._wizards), namespace=WIZARDS)
        if self._moved:
            moved, self._moved = sorted(self._moved, key=lambda session: session.number), set()
            self.sockets.emit("queue", [wizard_view.in_queue(s) for s in moved], namespace=WIZARDS)

    def _changed(self, session: LiveSession, seq: int, shown: int) -> None:
        """The subject's page hears nothing of what goes on backstage, not even that it does."""
        room = session.record.id
        if session.shown > shown and session.presence.pages:
            self.sockets.emit(
                "update", subject_view.for_subject(session, shown, self.sign), to=room
            )
        watchers = [sid for sid, _ in self.sockets.manager.get_participants(WIZARDS, room)]
        if watchers:
            self.sockets.emit(
                "update", wizard_view.for_wizard(session, seq), room, namespace=WIZARDS
            )
        self._announce(session, watchers)

    def _announce(self, session: LiveSession, told: list[str] | None = None) -> None:
        rooms = [session.record.id, desk_of(session.wizard)]
        listening = self.sockets.manager.get_participants(WIZARDS, rooms)
        if untold := [sid for sid, _ in listening if sid not in (told or ())]:
            self.sockets.emit("queue", [wizard_view.in_queue(session)], untold, namespace=WIZARDS)
        listing = wizard_view.listing(session)
        if self._listed.get(session) != listing:
            self._listed[session] = listing
            self._moved.add(session)

    def join(self, sid: str, room: str, namespace: str = SUBJECTS) -> None:
        self.sockets.enter_room(sid, room, namespace)
