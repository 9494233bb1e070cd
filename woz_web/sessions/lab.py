"""All live sessions of a study, and the one way in which anything is added to them."""

import secrets
from collections import defaultdict

import numpy as np
from gevent.lock import Semaphore

from woz_core.store.database import EventStore, now
from woz_core.store.events import Event, Session
from woz_core.study.folder import Study
from woz_web.sessions.commands import Command
from woz_web.sessions.edition import Edition
from woz_web.sessions.session import LiveSession
from woz_web.sessions.writer import Writer


class Lab:
    """A session keeps to the version of the study that it began under."""

    def __init__(self, study: Study, seed: int | None = None) -> None:
        self.edition = Edition(study)
        self._rng = np.random.default_rng(seed)
        self._store = EventStore(study.database)
        self._store.keep_version(study.source)
        self._writer = Writer(self._store)
        self._turnstiles: dict[str, Semaphore] = defaultdict(Semaphore)
        self.sessions: dict[str, LiveSession] = {}
        editions = {study.source.version: self.edition}
        for record, log in sorted(self._store.logs("live"), key=lambda pair: pair[0].at):
            version = record.study_version
            if version not in editions:
                editions[version] = Edition(Study(study.folder, self._store.version(version)))
            self.sessions[record.id] = LiveSession(record, editions[version], log)

    def admit(self) -> LiveSession:
        name = secrets.token_hex(6)
        record = Session(name, f"subject-{name}", "live", self.edition.study.source.version, now())
        self._writer.commit([record])
        self.sessions[name] = LiveSession(record, self.edition)
        return self.sessions[name]

    def submit(self, session: LiveSession, command: Command) -> int:
        """Store a command's events, once however often it is sent, and return their number."""
        with self._turnstiles[session.record.id]:
            if command.id not in session.stored:
                log = [
                    Event(
                        session.record.id,
                        session.seq + 1 + n,
                        now(),
                        body,
                        None if n else command.id,
                    )
                    for n, body in enumerate(session.decide(command, self._rng))
                ]
                if log:
                    self._writer.commit(log)
                    session.apply(log)
            return session.stored.get(command.id, session.seq)

    def close(self) -> None:
        self._writer.close()
        self._store.close()
