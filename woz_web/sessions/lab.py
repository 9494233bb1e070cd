"""All live sessions of a study, and the one way in which anything is added to them."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from random import Random

import gevent
from gevent.lock import Semaphore
from gevent.pool import Group

from woz_core.corpus.records import Source
from woz_core.store.database import EventStore, StoreError, now
from woz_core.store.events import AnyBody, Erasure, Event, MarkedPilot, Session, Withdrew
from woz_core.study.folder import Study
from woz_core.study.protocol import Order
from woz_web.sessions import clock, places, subject_rules, wizard_rules
from woz_web.sessions.commands import SubjectCommand, Take, WizardCommand
from woz_web.sessions.edition import Edition
from woz_web.sessions.recruitment import person
from woz_web.sessions.session import LiveSession
from woz_web.sessions.writer import Writer

TICK = 0.04  # seconds


class Lab:
    """A session keeps to the version of the study that it began under."""

    def __init__(self, study: Study, seed: int | None = None) -> None:
        self.edition = Edition(study)
        self.sessions: dict[str, LiveSession] = {}
        self.wizards: Counter[str] = Counter()  # each one's open consoles
        # Called with a session and the numbers of its last event and last shown one, as they were.
        self.on_change: Callable[[LiveSession, int, int], None] = lambda *_: None
        self.on_trouble: Callable[[StoreError], None] = lambda _: None
        self._seed = secrets.randbits(53) if seed is None else seed
        self._opened = now()
        self._store = EventStore(study.database)
        self._store.keep_version(study.source)
        self._writer, self._timed = Writer(self._store), Group()
        self._door, self._places = Semaphore(), Semaphore()
        self._turnstiles: dict[str, Semaphore] = defaultdict(Semaphore)
        editions = {study.source.version: self.edition}
        stored = self._store.logs("live", "pilot", "rehearsal")
        for record, log in sorted(stored, key=lambda pair: pair[0].at):
            version = record.study_version
            if version not in editions:
                editions[version] = Edition(Study(study.folder, self._store.version(version)))
            self.sessions[record.id] = LiveSession(
                record, len(self.sessions) + 1, editions[version], log
            )

    def returning(self, recruit: str | None) -> LiveSession | None:
        """A recruit's latest session."""
        who, latest_first = person(recruit), reversed(self.sessions.values())
        return next((s for s in latest_first if who and person(s.record.recruit) == who), None)

    def admit(self, source: Source = "live", recruit: str | None = None) -> LiveSession:
        """A new session, unless the recruit already has one."""
        with self._door if recruit else nullcontext():
            if (known := self.returning(recruit)) and not known.turned_away:
                return known
            name, version = secrets.token_hex(6), self.edition.study.source.version
            record = Session(name, f"subject-{name}", source, version, now(), recruit=recruit)
            self._writer.commit([record])
            self.sessions[name] = LiveSession(record, len(self.sessions) + 1, self.edition)
            return self.sessions[name]

    def from_subject(self, session: LiveSession, command: SubjectCommand) -> None:
        def decide() -> list[AnyBody]:
            full = (
                session.stage == "consent" and session.replay.source == "live" and self._is_full()
            )
            return subject_rules.decide(session, command, self._seed, full)

        self._write(session, decide, command.id)

    def from_wizard(self, session: LiveSession, command: WizardCommand, wizard: str) -> None:
        staff = wizard_rules.Staff(wizard, +self.wizards, self._find_place, self._seed)
        # Two wizards who take subjects at the same moment must not be given the same place.
        with self._places if isinstance(command, Take) else nullcontext():
            self._write(session, lambda: wizard_rules.decide(session, command, staff), command.id)

    def mark_pilot(self, session: LiveSession, pilot: bool) -> None:
        self._write(session, lambda: [MarkedPilot(pilot)])

    def keep_time(self) -> None:
        """Runs for as long as the server does."""
        while True:
            gevent.sleep(TICK)
            for name, session in self.sessions.items():
                if (
                    session.stage != "done"
                    and self._due(session)
                    and not self._turnstiles[name].locked()
                ):
                    self._timed.spawn(self._take_due_step, session)

    def close(self) -> None:
        self._timed.join()
        self._writer.close()
        self._store.close()

    def _due(self, session: LiveSession) -> Callable[[], list[AnyBody]] | None:
        return clock.due(session, now(), self._opened, self._seed)

    def _take_due_step(self, session: LiveSession) -> None:
        try:
            self._write(session, lambda: step() if (step := self._due(session)) else [])
        except StoreError as error:
            self.on_trouble(error)
            with self._turnstiles[session.record.id]:
                gevent.sleep(1)

    def _write(
        self,
        session: LiveSession,
        decide: Callable[[], Sequence[AnyBody]],
        message: str | None = None,
    ) -> None:
        """Store a command's events, once however often it is sent, and only then apply them."""
        name = session.record.id
        with self._turnstiles[name]:
            if message in session.stored or not (bodies := decide()):
                return
            before = session.seq, session.shown
            log = [
                Event(name, session.seq + 1 + n, now(), body, None if n else message)
                for n, body in enumerate(bodies)
            ]
            erases = Withdrew() in bodies
            self._writer.commit([Erasure(name), *log] if erases else log)
            if erases:
                session.forget()
            session.apply(log)
            self.on_change(session, *before)

    def _find_place(self, session: LiveSession) -> Order | None:
        source = session.replay.source
        limit = self.edition.file.recruitment.subjects if source == "live" else None
        counts = places.tally(self.sessions.values(), source)
        return places.choose(
            session.file.orders, counts, limit, Random(f"{self._seed} {session.number}")
        )

    def _is_full(self) -> bool:
        file, completed = self.edition.file, places.tally(self.sessions.values(), "live").completed
        wanted = file.recruitment.subjects
        return wanted is not None and sum(completed[order] for order in file.orders) >= wanted
