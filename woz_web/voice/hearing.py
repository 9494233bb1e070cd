"""Gives each recording that waits for a recogniser to one, and logs what comes of it.

What waits follows from the log. So a restart takes it up again, and if several servers answer,
the first answer counts.
"""

import logging
from collections.abc import Callable
from functools import partial

import gevent
from gevent.lock import Semaphore
from gevent.pool import Group

from woz_core.errors import WozlabError
from woz_core.speech import recordings
from woz_core.speech.priming import expected_words
from woz_core.speech.recogniser import Recogniser
from woz_core.store.backends import StoreError
from woz_core.store.events import AnyBody
from woz_core.study.folder import Study
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.threads import off_loop
from woz_web.voice import rules

log = logging.getLogger(__name__)


class Hearing:
    def __init__(self, lab: Lab) -> None:
        self._lab, self._work = lab, Group()
        self._recognisers: dict[tuple[str, str], tuple[Recogniser, Semaphore]] = {}

    def start(self) -> None:
        """Loads the study's models, or raises."""
        study = self._lab.edition.study
        for model in {condition.speech_model for condition in study.file.conditions.values()}:
            if model:
                self._recogniser(study, model)[0].start()
        self._lab.ledger.listeners.append(self._changed)
        for session in self._lab.sessions.values():
            self._changed(session, 0)

    def close(self) -> None:
        self._work.kill()
        for recogniser, _ in self._recognisers.values():
            recogniser.close()

    def _recogniser(self, study: Study, model: str) -> tuple[Recogniser, Semaphore]:
        key = model, study.file.language
        if key not in self._recognisers:
            self._recognisers[key] = Recogniser(study, model), Semaphore()
        return self._recognisers[key]

    def _changed(self, session: LiveSession, seq: int, *_: int) -> None:
        if session.unheard > seq and (model := session.condition.speech_model):
            self._work.spawn(self._hear, session, session.unheard, model)

    def _hear(self, session: LiveSession, target: int, model: str) -> None:
        recogniser, turn = self._recogniser(session.edition.study, model)
        with turn:
            decide = self._attempt(session, target, recogniser)
        while decide:
            try:
                self._lab.write(session, decide)
                return
            except StoreError:  # the lab reports that
                gevent.sleep(1)

    def _attempt(
        self, session: LiveSession, target: int, recogniser: Recogniser
    ) -> Callable[[], list[AnyBody]] | None:
        """None if it waits no longer, or is on another server's disk."""
        study, user = session.edition.study, session.replay.recorded(target)
        path = user and user.recording and recordings.find(study, user.recording.file)
        if session.unheard != target or not path:
            return None
        words = expected_words(study.domain, session.asked) if study.file.entities else []
        try:
            nbest = off_loop(lambda: recogniser.recognise(path, words))
        except (WozlabError, OSError) as error:
            log.error("Subject %d's recording is kept, but has no words. %s", session.number, error)
            return partial(rules.passed_on, session, target)
        return partial(rules.recognised, session, target, nbest)
