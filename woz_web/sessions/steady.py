"""Time that runs evenly, whatever is done to the machine's clock."""

import sys
import time

_MILLISECOND = 1_000_000  # in nanoseconds


def _nanoseconds() -> int:
    if sys.platform == "win32":
        return time.monotonic_ns()
    counts_sleep = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)  # Linux, or else macOS
    return time.clock_gettime_ns(counts_sleep)


def steady() -> int:
    """Milliseconds since some moment in the past, counting any sleep of the machine."""
    return _nanoseconds() // _MILLISECOND


class VisitClock:
    """Starts at the date and time, and then runs steadily. It times a visit and dates its events.

    It is never behind the visit's last event, which another server or an earlier run may have
    dated by a clock that was ahead of this one.
    """

    def __init__(self) -> None:
        start = _nanoseconds()
        self._offset = time.time_ns() - start

    def __call__(self) -> int:
        return (_nanoseconds() + self._offset) // _MILLISECOND

    def keep_up_with(self, moment: int) -> None:
        self._offset = max(self._offset, moment * _MILLISECOND - _nanoseconds())
