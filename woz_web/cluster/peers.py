"""Each server keeps a row in the database that says who is connected to it."""

import secrets
import time
from contextlib import suppress

import msgspec
import sqlalchemy as sa

from woz_core.store.backends import PostgreSQL, StoreError
from woz_core.store.tables import ALIVE, servers
from woz_web.sessions.attendance import Attendance, Present
from woz_web.threads import InTurns, off_loop

BEAT = 2  # seconds between signs of life


class Peers:
    def __init__(self, backend: PostgreSQL, attendance: Attendance) -> None:
        self.count = 0
        self._backend, self._attendance = backend, attendance
        self._id = secrets.token_hex(8)
        self._told, self._told_at = "", 0.0
        self.meet = InTurns(self._meet)

    def close(self) -> None:
        with suppress(StoreError), self._backend.unlocked() as connection:
            connection.execute(servers.delete().where(servers.c.id == self._id))

    def _meet(self) -> None:
        """Tell the others who is here, and learn who is with them."""
        here = msgspec.json.encode(self._attendance.here()).decode()
        others = off_loop(lambda: self._swap(here))
        self.count = len(others)
        self._attendance.elsewhere(msgspec.json.decode(row, type=Present) for row in others)

    def _swap(self, here: str) -> list[str]:
        mine = servers.c.id == self._id
        due = here != self._told or time.monotonic() > self._told_at + BEAT
        with self._backend.unlocked() as connection:
            row = {"id": self._id, "at": sa.func.now(), "present": here}
            if due and not connection.execute(servers.update().where(mine).values(row)).rowcount:
                connection.execute(servers.delete().where(~ALIVE))
                connection.execute(servers.insert().values(row))
            others = list(connection.scalars(sa.select(servers.c.present).where(~mine, ALIVE)))
        if due:
            self._told, self._told_at = here, time.monotonic()
        return others
