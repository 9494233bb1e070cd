"""The schema as it is today. A change here needs a migration beside it."""

from datetime import timedelta

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    func,
)

REVISION = "0002"

metadata = MetaData()

study_versions = Table(
    "study_versions",
    metadata,
    Column("version", Text, primary_key=True),
    Column("study", Text, nullable=False),
    Column("entities", Text, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("subject", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("study_version", Text, ForeignKey("study_versions.version"), nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("split", Text),
    Column("recruit", Text),
)

events = Table(
    "events",
    metadata,
    Column("session", Text, ForeignKey("sessions.id"), primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
    Column("message", Text),
    # Counts up in the order of commits, over all sessions. Servers follow it. Imports have none.
    Column("position", BigInteger),
    UniqueConstraint("session", "message", name="one_event_per_message"),
)
Index(
    "events_by_position",
    events.c.position,
    unique=True,
    sqlite_where=events.c.position.is_not(None),
    postgresql_where=events.c.position.is_not(None),
)

# Small things that every server must agree on, such as how often a key has been revoked.
facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# The running servers, and who is connected to each.
servers = Table(
    "servers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", DateTime(timezone=True), nullable=False),
    Column("present", Text, nullable=False),
)
ALIVE = servers.c.at > func.now() - timedelta(seconds=8)  # by the database's clock, not theirs

# Backups and exports, which a withdrawal does not reach.
copies = Table(
    "copies",
    metadata,
    Column("at", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("path", Text, nullable=False),
)
