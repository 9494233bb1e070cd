"""Group commit: whatever arrives during one write to disk goes into the next, as one."""

from collections.abc import Sequence

import gevent
from gevent.event import AsyncResult
from gevent.threadpool import ThreadPool

from woz_core.store.database import Entry, EventStore


class Writer:
    """Writes on one real thread, so that a slow disk holds up only those who wait for it."""

    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._thread = ThreadPool(1)
        self._waiting: list[Entry] = []
        self._outcome: AsyncResult[Exception | None] = AsyncResult()
        self._flushing: gevent.Greenlet[[], None] | None = None

    def commit(self, entries: Sequence[Entry]) -> None:
        """Return once these are on disk, or raise if they are not."""
        self._waiting += entries
        if not self._flushing:
            self._flushing = gevent.spawn(self._flush)
        if failure := self._outcome.get():
            raise failure

    def close(self) -> None:
        if self._flushing:
            self._flushing.join()
        self._thread.kill()

    def _flush(self) -> None:
        while self._waiting:
            batch, outcome = self._waiting, self._outcome
            self._waiting, self._outcome = [], AsyncResult()
            outcome.set(self._thread.apply(self._append, (batch,)))

    def _append(self, batch: list[Entry]) -> Exception | None:
        try:
            self._store.append(batch)
        except Exception as failure:  # handed to everyone in the batch, who raise it
            return failure
        return None
