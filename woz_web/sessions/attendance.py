"""Who is connected, to this server or to another. None of it enters the log."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import astuple, replace

from woz_web.sessions.presence import Status
from woz_web.sessions.session import LiveSession


class Present(Struct):
    """Those at one server."""

    wizards: list[str]
    subjects: dict[str, Status]


class Attendance:
    def __init__(self, sessions: Mapping[str, LiveSession]) -> None:
        self.wizards: set[str] = set()
        self.on_change: Callable[[LiveSession], None] = lambda _: None
        self._sessions = sessions
        self._consoles: Counter[str] = Counter()
        self._subjects: set[str] = set()
        self._wizards_elsewhere: set[str] = set()
        self._subjects_elsewhere: dict[str, Status] = {}

    def console(self, wizard: str, change: int) -> None:
        self._consoles += Counter({wizard: change})
        self.wizards = self._wizards_elsewhere.union(self._consoles)

    def page(self, session: LiveSession, change: int) -> None:
        presence = session.presence
        presence.pages += change
        presence.left_at, presence.typing = session.now(), False
        (self._subjects.add if presence.pages else self._subjects.discard)(session.record.id)
        self.on_change(session)

    def status(self, session: LiveSession, status: Status) -> None:
        presence = session.presence
        if status.touches not in (0, presence.touches):
            presence.touched_at = session.now()
        presence.typing, presence.seen, presence.touches = astuple(status)
        self.on_change(session)

    def here(self) -> Present:
        presences = ((name, self._sessions[name].presence) for name in self._subjects)
        statuses = {name: Status(p.typing, p.seen, p.touches) for name, p in presences}
        return Present(sorted(self._consoles), statuses)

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
            session.presence.elsewhere, session.presence.left_at = bool(status), session.now()
            status = status or Status()
            self.status(session, replace(status, seen=max(status.seen, session.presence.seen)))
