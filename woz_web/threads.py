"""Database calls block, so they run on real threads while gevent goes on serving."""

import time
from collections.abc import Callable

import gevent
from gevent.lock import Semaphore
from gevent.threadpool import ThreadPool

from woz_core.store.database import EventStore
from woz_core.store.log import Transaction


def off_loop[Result](work: Callable[[], Result], pool: ThreadPool | None = None) -> Result:
    def attempt() -> tuple[Result] | Exception:
        try:
            return (work(),)
        except Exception as failure:  # gevent would print it, besides raising it
            return failure

    outcome = (gevent.get_hub().threadpool if pool is None else pool).apply(attempt)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome[0]


def read[Result](store: EventStore, query: Callable[[Transaction], Result]) -> Result:
    def work() -> Result:
        with store.reading() as reading:
            return query(reading)

    return off_loop(work)


class InTurns:
    """Calling it returns after a run of `work` that began after the call. Waiters share one."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work, self._turn, self._began = work, Semaphore(), 0.0

    def __call__(self) -> None:
        asked = time.perf_counter()
        with self._turn:
            if self._began <= asked:
                self._began = time.perf_counter()
                self._work()
