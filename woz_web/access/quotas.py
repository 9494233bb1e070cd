"""Limits on how often something may happen. docs/deploy.md lists them for users."""

import time
from collections import Counter
from typing import NamedTuple


class Rate(NamedTuple):
    amount: int
    seconds: int


EVENTS = Rate(1000, 5)  # from one subject or one wizard
BYTES = Rate(4_000_000, 5)  # over one socket
POLLERS = Rate(1000, 60)  # new long-polling connections from one address
ARRIVALS = Rate(1000, 60)  # new sessions from one address
UPLOADS = Rate(90, 60)  # recordings from one subject
TYPIST = Rate(500, 5)  # requests of the typist's page from one address
WRONG_KEYS = Rate(20, 60)  # from one address


class Quota:
    """Counts in fixed windows, and forgets everyone at the start of the next."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._ends = rate, 0.0
        self._used: Counter[str | None] = Counter()

    def spend(self, who: str | None = None, amount: int = 1) -> bool:
        """Whether it was within the limit."""
        self._renew()
        self._used[who] += amount
        return self._used[who] <= self._rate.amount

    def is_spent(self, who: str | None) -> bool:
        self._renew()
        return self._used[who] >= self._rate.amount

    def _renew(self) -> None:
        if (now := time.monotonic()) >= self._ends:
            self._ends = now + self._rate.seconds
            self._used.clear()
