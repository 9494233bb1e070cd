"""Who is connected, to this server or to another. None of it enters the log."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from woz_core.store.database import now
from woz_web.sessions.session import LiveSession


class Present(Struct):
    """Those at one server. A subject's entry says whether they type, and what they have seen."""

    wizards: list[str]
    subjects: dict[str, tuple[bool, int]]


class Attendance:
    def __init__(self, sessions: Mapping[str, LiveSession]) -> None:
        self.wizards: set[str] = set()
        self.on_change: Callable[[LiveSession], None] = lambda _: None
        self._sessions = sessions
        self._consoles: Counter[str] = Counter()
        self._subjects: set[str] = set()
        self._wizards_elsewhere: set[str] = set()
        self._subjects_elsewhere: dict[str, tuple[bool, int]] = {}

    def console(self, wizard: str, change: int) -> None:
        self._consoles += Counter({wizard: change})
        self.wizards = self._wizards_elsewhere.union(self._consoles)

    def page(self, session: LiveSession, change: int) -> None:
        presence = session.presence
        presence.pages += change
        presence.left_at, presence.typing = now(), False
        (self._subjects.add if presence.pages else self._subjects.discard)(session.record.id)
        self.on_change(session)

    def status(self, session: LiveSession, typing: bool, seen: int) -> None:
        session.presence.typing, session.presence.seen = typing, seen
        self.on_change(session)

    def here(self) -> Present:
        presences = ((name, self._sessions[name].presence) for name in self._subjects)
        return Present(sorted(self._consoles), {name: (p.typing, p.seen) for name, p in presences})

    def elsewhere(self, servers: Iterable[Present]) -> None:
        before, self._subjects_elsewhere = self._subjects_elsewhere, {}
        self._wizards_elsewhere = set()
        for server in servers:
            self._wizards_elsewhere.update(server.wizards)
            known = server.subjects.keys() & self._sessions.keys()
            self._subjects_elsewhere |= {name: server.subjects[name] for name in known}
        self.wizards = self._wizards_elsewhere.union(self._consoles)
        for name in {name for name, _ in before.items() ^ self._subjects_elsewhere.items()}:
            session, status = self._sessions[name], self._subjects_elsewhere.get(name)
            session.presence.elsewhere, session.presence.left_at = status is not None, now()
            typing, seen = status or (False, 0)
            self.status(session, typing, max(seen, session.presence.seen))
