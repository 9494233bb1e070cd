"""Study versions, sessions and their events."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "study_versions",
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("study", sa.Text, nullable=False),
        sa.Column("entities", sa.Text, nullable=False),
    )
    op.create_table(
        "sessions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column(
            "study_version", sa.Text, sa.ForeignKey("study_versions.version"), nullable=False
        ),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("split", sa.Text),
        sa.Column("recruit", sa.Text),
    )
    op.create_table(
        "events",
        sa.Column("session", sa.Text, sa.ForeignKey("sessions.id"), primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("message", sa.Text),
        sa.UniqueConstraint("session", "message", name="one_event_per_message"),
    )
