"""Applies withdrawals and revoked keys to the study's recordings, other files and backups."""

from contextlib import suppress

from gevent.event import Event

from woz_core.corpus.restoring import finish_retractions
from woz_core.corpus.traces import erase_recordings
from woz_core.store.backends import StoreError
from woz_web.access.identity import Access
from woz_web.access.keys import Keys
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.threads import off_loop


class Aftercare:
    """Its first run finishes whatever a killed server left undone."""

    def __init__(self, lab: Lab, access: Access) -> None:
        self.due = Event()  # set by a withdrawal, which should not wait for the next run
        self._lab, self._access = lab, access
        self._withdrawals = 0
        self._done: tuple[int, Keys] | None = None
        lab.ledger.listeners.append(self._notice)

    def run(self) -> None:
        lab, state = self._lab, (self._withdrawals, self._access.keys)
        if state != self._done:
            off_loop(lambda: finish_retractions(lab.edition.study, lab.store))
            self._done = state
        off_loop(lab.store.scrub)

    def close(self) -> None:
        with suppress(StoreError):
            self.run()

    def _notice(self, session: LiveSession, *_: int) -> None:
        if session.withdrawn:
            erase_recordings(self._lab.edition.study, [session.record.id])  # before they are told
            self._withdrawals += 1
            self.due.set()
