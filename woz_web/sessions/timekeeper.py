"""Takes the steps that `clock` and `autopilot` say are due."""

import logging
from collections.abc import Callable

import gevent
from gevent.pool import Group

from woz_core.errors import WozlabError
from woz_core.store.backends import StoreError
from woz_core.store.events import AnyBody
from woz_web.piloting import autopilot
from woz_web.sessions import clock
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.sessions.steady import steady

ASLEEP = 5000  # a gap of this many milliseconds means that the server was not running
log = logging.getLogger(__name__)


class Timekeeper:
    """No subject's time runs out for a spell in which the server could not hear or store."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._opened = self._looked = steady()
        self._holding: set[LiveSession] = set()
        self._stepping: set[LiveSession] = set()
        self._steps = Group()
        lab.ledger.listeners.append(self._changed)
        for session in lab.sessions.values():
            self._note(session)

    def release_replies(self) -> None:
        for session in self._holding:
            self._look_at(session)

    def end_waits(self) -> None:
        for session in self._lab.sessions.values():
            if session.stage != "done":
                self._look_at(session)
        self._time()

    def close(self) -> None:
        self._steps.join()

    def _changed(self, session: LiveSession, *_: int) -> None:
        self._note(session)
        if session.awaits_policy:
            self._look_at(session)

    def _note(self, session: LiveSession) -> None:
        owed = session.held or session.awaits_policy
        (self._holding.add if owed else self._holding.discard)(session)

    def _time(self) -> int:
        before, self._looked = self._looked, steady()
        if self._lab.trouble or self._looked - before > ASLEEP:
            self._opened = self._looked
        return self._looked

    def _due(self, session: LiveSession) -> Callable[[], list[AnyBody]] | None:
        open_for, moment, lab = self._time() - self._opened, session.now(), self._lab
        step = clock.due(session, moment, moment - open_for, lab.seed)
        if step or not session.file.has_autopilot:
            return step
        return autopilot.due(lab, session, min(moment - session.since, open_for))

    def _look_at(self, session: LiveSession) -> None:
        if session not in self._stepping and self._due(session):
            self._stepping.add(session)
            self._steps.spawn(self._step, session)

    def _step(self, session: LiveSession) -> None:
        topics = ["places"] if session.stage == "waiting" else []
        try:
            self._lab.write(
                session, lambda: step() if (step := self._due(session)) else [], topics=topics
            )
        except StoreError:
            gevent.sleep(1)
        except Exception as error:  # tried again, until the subject's wait runs out
            trace = not isinstance(error, WozlabError)
            log.error("Subject %d gets no reply. %s", session.number, error, exc_info=trace)
            gevent.sleep(5)
        finally:
            self._stepping.discard(session)
