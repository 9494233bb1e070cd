"""Reading and writing the event log, inside one transaction."""

import secrets
from collections.abc import Iterable, Iterator
from itertools import count, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import msgspec
import sqlalchemy as sa
from msgspec.structs import asdict

from woz_core.store import tables
from woz_core.store.backends import StoreError
from woz_core.store.events import VISITS, AnyBody, Erasure, Event, Session, Withdrew
from woz_core.study.document import without_key
from woz_core.study.folder import StudySource

Entry = Session | Event | Erasure
SessionLog = tuple[Session, list[Event]]
UNSCRUBBED = "unscrubbed"  # the fact that stands while erased text may be left in the files
_PLACE = "place of version "  # starts the name of the fact that says how many came before it
BATCH = 500  # rows prepared at a time
_decode_body = msgspec.json.Decoder(AnyBody).decode
_encode = msgspec.json.Encoder().encode
_sessions, _events, _facts = tables.sessions, tables.events, tables.facts
_EVENTS = sa.select(*(_events.c[name] for name in Event.__struct_fields__))
_LAST_POSITION = sa.select(sa.func.max(_events.c.position)).where(_events.c.position.is_not(None))
_ADD_SESSIONS, _ADD_EVENTS = _sessions.insert(), _events.insert()


class DamagedEventError(StoreError):
    def __init__(self, session: str, seq: int) -> None:
        super().__init__(
            f"Event {seq} of session {session} is damaged. Go back to a backup, mend that row of "
            f"the table `events`, or erase its subject with `wozlab withdraw DIR {session}`."
        )


class News(NamedTuple):
    """What has been added to visits, up to `position`."""

    position: int
    logs: list[SessionLog]


class Transaction:
    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.erased = False
        self.damaged: list[DamagedEventError] = []  # the events that have been skipped

    def logs(
        self, chosen: sa.ColumnElement[bool] | None = None, skip_damaged: bool = False
    ) -> Iterator[SessionLog]:
        """Each session with its events in order. `chosen` is a condition on the sessions."""
        records, query = _sessions.select(), _EVENTS.order_by(_events.c.session, _events.c.seq)
        if chosen is not None:
            records = records.where(chosen)
            query = query.where(_events.c.session.in_(sa.select(_sessions.c.id).where(chosen)))
        waiting = {row.id: Session(*row) for row in self.connection.execute(records)}
        for name, log in self._grouped(query.execution_options(yield_per=BATCH), skip_damaged):
            yield waiting.pop(name), log
        for session in waiting.values():
            yield session, []

    def logs_of(self, names: Iterable[str], skip_damaged: bool = False) -> Iterator[SessionLog]:
        names = iter(names)
        while batch := list(islice(names, 500)):
            yield from self.logs(_sessions.c.id.in_(batch), skip_damaged)

    def news(self, after: int | None) -> News:
        """With no position to go on from, all visits."""
        position, visits = self.position(), _sessions.c.source.in_(VISITS)
        if after is None:
            return News(position, list(self.logs(visits)))
        if position == after:
            return News(position, [])
        if position < after:
            raise StoreError("The database was put back to an earlier state. Restart the server.")
        recent = _events.c.position > after
        changed = _sessions.c.id.in_(sa.select(_events.c.session).where(recent))
        records = self.connection.execute(_sessions.select().where(changed, visits)).all()
        logs: dict[str, list[Event]] = {}
        for name, log in self._grouped(_EVENTS.where(recent).order_by(_events.c.position)):
            logs.setdefault(name, []).extend(log)
        return News(position, [(Session(*row), logs[row.id]) for row in records])

    def position(self) -> int:
        return self.connection.scalar(_LAST_POSITION) or 0

    def last_seq(self, session: str) -> int:
        query = sa.select(sa.func.max(_events.c.seq)).where(_events.c.session == session)
        return self.connection.scalar(query) or 0

    def append(self, entries: Iterable[Entry], after: int | None = None) -> None:
        """A session or an erasure comes before the events that follow it.

        Given the log's position as `after`, the events are numbered on, and so become news.
        """
        entries, positions = iter(entries), None if after is None else count(after + 1)
        while batch := list(islice(entries, BATCH)):
            for erasure in (entry for entry in batch if isinstance(entry, Erasure)):
                self._erase(erasure.session)
            sessions = [asdict(entry) for entry in batch if isinstance(entry, Session)]
            events = [
                asdict(entry)
                | {"body": _encode(entry.body).decode(), "position": positions and next(positions)}
                for entry in batch
                if isinstance(entry, Event)
            ]
            for statement, rows in ((_ADD_SESSIONS, sessions), (_ADD_EVENTS, events)):
                if rows:
                    self.connection.execute(statement, rows)

    def sessions(self) -> list[Session]:
        return [Session(*row) for row in self.connection.execute(_sessions.select())]

    def withdrawn(self) -> set[str]:
        query = sa.select(_events.c.session).where(_events.c.body == _encode(Withdrew()).decode())
        return set(self.connection.scalars(query))

    def splits(self) -> list[str]:
        found = self.connection.scalars(sa.select(_sessions.c.split).distinct())
        return sorted({split or "train" for split in found})

    def versions(self) -> set[str]:
        return set(self.connection.scalars(sa.select(tables.study_versions.c.version)))

    def session_ids(self) -> set[str]:
        return set(self.connection.scalars(sa.select(_sessions.c.id)))

    def keep_version(self, source: StudySource) -> None:
        """Store the study's text, so that sessions can name the version that they ran under.

        Its `redact` list holds people's names and plays no part in a session, so that is left out.
        """
        versions = tables.study_versions
        known = sa.select(versions.c.version).where(versions.c.version == source.version)
        if self.connection.scalar(known) is None:
            self.record(_PLACE + source.version, str(len(self.versions())))
            text = without_key(source.study, "redact")
            row = {"version": source.version, "study": text, "entities": source.table}
            self.connection.execute(versions.insert(), row)

    def versions_used(self) -> list[str]:
        """Those that sessions began under, in the order in which they were stored.

        Earlier wozlabs did not record that order, so theirs come first, by their first sessions.
        A receipt has no time, and is left out.
        """
        query = (
            sa.select(_sessions.c.study_version)
            .where((_sessions.c.subject != "") | _sessions.c.recruit.is_(None))
            .group_by(_sessions.c.study_version)
            .order_by(sa.func.min(_sessions.c.at), _sessions.c.study_version)
        )
        versions, facts = self.connection.scalars(query).all(), self.facts()
        return sorted(versions, key=lambda version: int(facts.get(_PLACE + version, -1)))

    def version_texts(self) -> dict[str, str]:
        versions = tables.study_versions.c
        rows = self.connection.execute(sa.select(versions.version, versions.study))
        return {row.version: row.study for row in rows}

    def redact_lists(self) -> dict[str, str]:
        """Earlier wozlabs stored that list. By version, the text as it should be without it."""
        stored = self.version_texts()
        cleaned = {version: without_key(text, "redact") for version, text in stored.items()}
        return {version: text for version, text in cleaned.items() if text != stored[version]}

    def erase_redact_lists(self) -> None:
        versions = tables.study_versions
        for version, text in self.redact_lists().items():
            self.record(UNSCRUBBED, secrets.token_hex(8))
            change = versions.update().where(versions.c.version == version).values(study=text)
            self.connection.execute(change)

    def version(self, version: str) -> StudySource:
        query = tables.study_versions.select().where(tables.study_versions.c.version == version)
        row = self.connection.execute(query).one()
        return StudySource(row.study, row.entities)

    def facts(self) -> dict[str, str]:
        return {row.name: row.value for row in self.connection.execute(_facts.select())}

    def record(self, name: str, value: str) -> None:
        self.connection.execute(_facts.delete().where(_facts.c.name == name))
        self.connection.execute(_facts.insert(), {"name": name, "value": value})

    def _erase(self, name: str) -> None:
        self.erased = True
        self.record(UNSCRUBBED, secrets.token_hex(8))
        self.connection.execute(_events.delete().where(_events.c.session == name))
        unlink = _sessions.update().where(_sessions.c.id == name).values(recruit=None)
        self.connection.execute(unlink)

    def _grouped(
        self, query: sa.Executable, skip_damaged: bool = False
    ) -> Iterator[tuple[str, list[Event]]]:
        found = self.connection.execute(query)
        for name, rows in groupby(found, key=itemgetter(0)):
            log = []
            for _, seq, at, body, message in rows:
                try:
                    log.append(Event(name, seq, at, _decode_body(body), message))
                except msgspec.DecodeError, UnicodeError:
                    self.damaged.append(DamagedEventError(name, seq))
                    if not skip_damaged:
                        found.close()
                        raise self.damaged[-1] from None
            yield name, log
