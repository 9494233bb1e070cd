"""The schema as it is today. A change here needs a migration beside it."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0001"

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
    UniqueConstraint("session", "message", name="one_event_per_message"),
)
