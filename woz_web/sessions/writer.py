"""Group commit. Whatever arrives during one write to disk goes into the next, as one.

Each round takes the database's write lock, reads what other processes have added, and only then
decides. So no decision rests on an old state, however many servers and commands share the log.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import NamedTuple

import gevent
from gevent.event import AsyncResult
from gevent.threadpool import ThreadPool

from woz_core.store.backends import StoreError
from woz_core.store.database import EventStore
from woz_core.store.events import Event
from woz_core.store.log import Entry, News
from woz_web.sessions.ledger import Ledger
from woz_web.threads import off_loop

Decision = Callable[[], Sequence[Entry]]


class _Job(NamedTuple):
    topics: Sequence[str]
    decide: Decision
    outcome: AsyncResult[Exception | None]


class Writer:
    """Writes on one real thread, so that a slow disk holds up only those who wait for it."""

    def __init__(self, store: EventStore, ledger: Ledger) -> None:
        self.on_commit: Callable[[], None] = lambda: None
        self._store, self._ledger = store, ledger
        self._thread = ThreadPool(1)
        self._waiting: list[_Job] = []
        self._running: gevent.Greenlet[[], None] | None = None

    def commit(self, topics: Sequence[str], decide: Decision) -> None:
        """Return once what `decide` gives is on disk and in the ledger, or else raise.

        Of two decisions that share a topic, the later one sees the outcome of the earlier.
        """
        job = _Job(topics, decide, AsyncResult())
        self._waiting.append(job)
        if not self._running:
            self._running = gevent.spawn(self._run)
        if failure := job.outcome.get():
            raise failure

    def close(self) -> None:
        if self._running:
            self._running.join()
        self._thread.kill()

    def _run(self) -> None:
        while self._waiting:
            jobs, failure = self._next_jobs(), None
            try:
                self._round(jobs)
            except Exception as error:  # handed to everyone in the round, who raise it
                failure = error
            for job in jobs:
                if not job.outcome.ready():
                    job.outcome.set(failure)

    def _next_jobs(self) -> list[_Job]:
        ready: list[_Job] = []
        waiting, self._waiting, taken = self._waiting, [], set[str]()
        for job in waiting:
            (ready if taken.isdisjoint(job.topics) else self._waiting).append(job)
            taken.update(job.topics)
        return ready

    def _round(self, jobs: list[_Job]) -> None:
        transaction = self._transaction(self._ledger.position)
        news = off_loop(lambda: next(transaction), self._thread)
        entries: list[Entry] = []
        try:
            self._ledger.hear(news)
        except BaseException:
            off_loop(transaction.close, self._thread)
            raise
        for job in jobs:
            try:
                entries += job.decide()
            except Exception as refusal:
                job.outcome.set(refusal)
        written = off_loop(lambda: transaction.send(entries), self._thread)
        if entries:
            self.on_commit()
            self._ledger.take_in(entries, written.position)

    def _transaction(self, after: int) -> Generator[News, list[Entry]]:
        """Runs on the thread, in two halves, with the lock held between them."""
        with self._store.writing() as writing:
            news = writing.news(after)
            entries = yield news
            writing.append(entries, news.position)
        if writing.erased:
            with suppress(StoreError):  # the server keeps trying
                self._store.scrub()
        yield News(news.position + sum(isinstance(entry, Event) for entry in entries), [])
