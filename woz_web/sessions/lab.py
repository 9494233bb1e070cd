"""A study's live sessions, and the one way in which a server adds to them."""

import logging
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random

from msgspec.structs import replace

from woz_core.corpus.records import Source
from woz_core.corpus.restoring import open_store
from woz_core.corpus.withdrawal import unfinished_withdrawals, withdrawal_of
from woz_core.store.backends import StoreError
from woz_core.store.database import now
from woz_core.store.events import (
    AnyBody,
    Arrived,
    Assigned,
    Event,
    Exited,
    MarkedPilot,
    Relinked,
    Session,
    Withdrew,
    person,
)
from woz_core.store.log import Entry
from woz_core.study.folder import Study
from woz_core.study.protocol import Order
from woz_web.access.keys import Keys
from woz_web.piloting.roster import Roster
from woz_web.sessions import places, recruitment, subject_rules, wizard_rules
from woz_web.sessions.attendance import Attendance
from woz_web.sessions.commands import SubjectCommand, Take, WizardCommand
from woz_web.sessions.edition import Edition
from woz_web.sessions.ledger import Ledger
from woz_web.sessions.session import LiveSession
from woz_web.sessions.steady import steady
from woz_web.sessions.writer import Writer
from woz_web.threads import off_loop, read

STALLED = 3000  # milliseconds for which a call on the database may take
CALM = 2000  # milliseconds with no failure, in which any waiting page has tried again
log = logging.getLogger(__name__)


class Lab:
    def __init__(self, study: Study, seed: int | None = None) -> None:
        self.edition = Edition(study)
        self.seed = secrets.randbits(53) if seed is None else seed
        self.trouble = ""  # why nothing can be stored, for as long as that lasts
        self.on_trouble: Callable[[], None] = lambda: None
        self._failed_at = 0
        self._sign = Keys.of(study).sign
        self._awaited: dict[object, int] = {}  # when each call on the database began
        self.store = open_store(study)
        with self.store.writing() as writing:
            writing.keep_version(study.source)
            writing.append(unfinished_withdrawals(writing), writing.position())
        self.ledger = Ledger(self.store, self.edition)
        self.sessions = self.ledger.sessions
        self.roster = Roster(self.ledger)
        self.attendance = Attendance(self.sessions)
        self.writer = Writer(self.store, self.ledger)

    def find(self, name: str) -> LiveSession | None:
        """Also one that another server has only just admitted."""
        if name not in self.sessions:
            self.catch_up()
        return self.sessions.get(name)

    def catch_up(self) -> None:
        after = self.ledger.position
        with self.watching():
            self.ledger.hear(read(self.store, lambda reading: reading.news(after)))

    def admit(
        self,
        source: Source = "live",
        recruit: str | None = None,
        before: LiveSession | None = None,
    ) -> LiveSession:
        """Start a visit. Someone who may not try again gets the visit that they already have.

        `before` is the last visit in their browser. With no id to go by, it is taken to be their
        own if it ended before any dialogue, so that their withdrawal leaves nothing behind.
        """
        name, version = secrets.token_hex(6), self.edition.study.source.version

        def may_try_again(visit: LiveSession) -> bool:
            gave_up = visit.replay.exit == "left_early" and not (visit.dialogue or visit.withdrawn)
            return visit.replay.turned_away or (gave_up and not recruit)

        own = before if before and not recruit and may_try_again(before) else None

        def known() -> LiveSession | None:
            return own.visits[-1] if own else self.ledger.returning(source, recruit)

        def decide() -> list[Entry]:
            if (earlier := known()) and not may_try_again(earlier):
                return []
            subject = earlier.record.subject if earlier else f"subject-{name}"
            link = recruit or (earlier.recruit if earlier else None)
            at = max(now(), self.ledger.last_arrival + 1)  # so that all servers number them alike
            record = Session(name, subject, source, version, at, recruit=link)
            return [record, Event(name, 1, now(), Arrived(before.number if before else None))]

        with self.watching():
            self.writer.commit(
                ["arrivals", own.identity if own else person(recruit) or name], decide
            )
        return known() or self.sessions[name]

    def relink(self, session: LiveSession, recruit: str) -> None:
        """Note a recruit's new assignment or session id, which is now the one to pay."""
        self.write(
            session, lambda: [Relinked(recruit)] if recruitment.is_new(session, recruit) else []
        )

    def from_subject(self, session: LiveSession, command: SubjectCommand) -> None:
        def decide() -> list[AnyBody]:
            full = (
                session.stage == "consent" and session.replay.source == "live" and self._is_full()
            )
            return subject_rules.decide(session, command, self.seed, full)

        self.write(session, decide, command.id)

    def from_wizard(self, session: LiveSession, command: WizardCommand, wizard: str) -> None:
        def decide() -> list[AnyBody]:
            staff = wizard_rules.Staff(wizard, self.attendance.wizards, self.find_place, self.seed)
            return wizard_rules.decide(session, command, staff)

        # Two wizards who take subjects at the same moment must not be given the same place.
        self.write(session, decide, command.id, ["places"] if isinstance(command, Take) else [])

    def has_place(self, session: LiveSession) -> bool:
        return self._find_order(session) is not None

    def find_place(self, session: LiveSession) -> Assigned | None:
        order = self._find_order(session)
        return self.roster.assign(session.edition, order) if order else None

    def _find_order(self, session: LiveSession) -> Order | None:
        source, file, orders = session.replay.source, session.file, session.file.orders
        if source == "rehearsal":  # which has one task, and is for the wizard to practise on
            orders = [o for o in orders if not file.conditions[o[0]].autopilot] or orders
        limit = self.edition.file.recruitment.subjects if source == "live" else None
        history, rng = self.ledger.history, Random(f"{self.seed} {session.number}")
        today = [history.order(session.record.study_version, order) for order in orders]
        counts = places.tally(self.sessions.values(), source, history)
        chosen = places.choose(today, counts, limit, rng)
        return chosen and orders[today.index(chosen)]

    def mark_pilot(self, session: LiveSession, pilot: bool) -> None:
        self.write(session, lambda: [MarkedPilot(pilot)])

    def write(
        self,
        session: LiveSession,
        decide: Callable[[], Sequence[AnyBody]],
        message: str | None = None,
        topics: Sequence[str] = (),
    ) -> None:
        """Store a command's events, once however often it is sent."""
        name = session.record.id

        def entries() -> Sequence[Entry]:
            bodies = () if message in session.stored else decide()
            if bodies and isinstance(bodies[0], Withdrew):
                others = (visit.replay for visit in session.visits if visit is not session)
                return withdrawal_of([session.replay, *others], message)
            at = 0 if session.record.is_receipt else session.now()
            return [
                Event(name, session.seq + 1 + n, at, body, None if n else message)
                for n, body in enumerate(self._with_code(session, body) for body in bodies)
            ]

        with self.watching():
            self.writer.commit([session.identity, *topics], entries)

    def _with_code(self, session: LiveSession, body: AnyBody) -> AnyBody:
        """An exit keeps its code, whatever becomes of the study's file or its secret."""
        if not isinstance(body, Exited):
            return body
        earned = recruitment.earns_code(session, body.reason)
        code = recruitment.code(session.file.recruitment, body.reason, self._sign)
        return replace(body, code=code if earned else "")

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Notes a failure of the database, on its way to the caller."""
        self._awaited[call := object()] = steady()
        try:
            yield
        except StoreError as error:
            self._fail(str(error))
            raise
        finally:
            del self._awaited[call]

    def notice_stalls(self) -> None:
        if steady() - next(iter(self._awaited.values()), steady()) > STALLED:
            self._fail("The database is not answering, or a command such as import is writing.")

    def recover(self) -> None:
        """After a failure, see whether the database takes writes again."""

        def probe() -> None:
            with self.store.writing() as writing:
                writing.news(self.ledger.position)
                writing.record("last probe", str(now()))

        if self.trouble and steady() > self._failed_at + CALM:
            off_loop(probe)
            self._report("")

    def close(self) -> None:
        self.writer.close()
        self.store.close()

    def _fail(self, cause: str) -> None:
        self._failed_at = steady()
        if not self.trouble:
            self._report(f"Nothing is being saved. {cause}")

    def _report(self, trouble: str) -> None:
        self.trouble = trouble
        log.error(trouble or "Saving works again.")
        self.on_trouble()

    def _is_full(self) -> bool:
        file = self.edition.file
        if (wanted := file.recruitment.subjects) is None:
            return False
        completed = places.tally(self.sessions.values(), "live", self.ledger.history).completed
        return sum(completed[order] for order in file.orders) >= wanted
