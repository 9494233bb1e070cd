"""Every visit of a study, as far as this server has read the log."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter

from woz_core.corpus.people import precedence
from woz_core.corpus.records import Source
from woz_core.corpus.versions import read_history
from woz_core.store.database import EventStore
from woz_core.store.events import Event, Session, person, submission
from woz_core.store.log import Entry, News
from woz_core.study.folder import Study
from woz_web.sessions.edition import Edition
from woz_web.sessions.session import LiveSession

# Called with a session and the numbers of its last event and last shown one, as they were.
Listener = Callable[[LiveSession, int, int], None]
log = logging.getLogger(__name__)


class Ledger:
    """Taking in an entry twice changes nothing. A session keeps to the version that it began in."""

    def __init__(self, store: EventStore, edition: Edition) -> None:
        self.sessions: dict[str, LiveSession] = {}
        self.listeners: list[Listener] = []
        self.position = self.last_arrival = self._numbered = 0
        self._store, self._study = store, edition.study
        self._editions = {edition.study.source.version: edition}
        self._people: dict[str, list[LiveSession]] = {}
        with store.reading() as reading:
            self.history = read_history(reading, self._study)
            self.hear(reading.news(None))

    def returning(self, source: Source, recruit: str | None) -> LiveSession | None:
        """A recruit's latest visit, or their receipt if they have withdrawn.

        A pilot who is done starts afresh with another submission, to rehearse more than once.
        """
        visits = self._people.get(person(recruit) or "", ())
        own = (s for s in visits if s.record.recruit and s.record.source == source)
        known = max(own, key=lambda session: precedence(session.replay), default=None)
        if known and source == "pilot" and known.stage == "done":
            return known if submission(known.recruit) == submission(recruit) else None
        return known

    def hear(self, news: News) -> None:
        entries: list[Entry] = []
        for record, events in news.logs:
            entries += [record, *events]
        self.take_in(entries, news.position)

    def take_in(self, entries: Iterable[Entry], position: int) -> None:
        records: list[Session] = []
        logs: dict[str, list[Event]] = defaultdict(list)
        for entry in entries:
            if isinstance(entry, Event):
                logs[entry.session].append(entry)
            elif isinstance(entry, Session) and entry.id not in self.sessions:
                records.append(entry)
        for record in sorted(records, key=attrgetter("at")):
            self._add(record)
        for name, events in logs.items():
            self._apply(self.sessions[name], events)
        self.position = max(self.position, position)

    def _add(self, record: Session) -> None:
        version = record.study_version
        if version not in self._editions:
            with self._store.reading() as reading:
                study = Study(self._study.folder, reading.version(version))
                if not self.history.names(version).conditions:  # it is another server's, and new
                    self.history = read_history(reading, self._study)
            self._editions[version] = Edition(study)
        self._numbered += not record.is_receipt
        number = 0 if record.is_receipt else self._numbered
        session = self.sessions[record.id] = LiveSession(record, number, self._editions[version])
        self.last_arrival = max(self.last_arrival, record.at)
        session.visits = self._people.setdefault(session.identity, [])
        session.visits.append(session)

    def _apply(self, session: LiveSession, events: list[Event]) -> None:
        before = session.seq, session.shown
        if fresh := [event for event in events if event.seq > session.seq]:
            session.apply(fresh)
            for listener in self.listeners:
                try:
                    listener(session, *before)
                except Exception:  # one session's fault must not stop the others
                    log.exception("Could not pass on a change to session %d", session.number)
