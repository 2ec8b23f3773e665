"""The ingest's first tables."""

from sqlalchemy import Column, Integer, LargeBinary, Text

from runjury_kit.migrations.first import MOMENT, NAME, create_event_tables, create_index, create_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("ingest")
    create_table(
        "ingest_seen",
        Column("id", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False),
    )
    create_index("ingest_seen", "created_at")
    create_table(
        "ingest_rejected",
        Column("id", NAME, primary_key=True),
        Column("rejected_at", MOMENT, nullable=False),
        Column("published_at", MOMENT, nullable=False),
        Column("origin", Text, nullable=False),
        Column("reason", Text, nullable=False),
        Column("key", NAME),
        Column("source", Text),
        Column("event_id", Text),
        Column("agent", Text),
        Column("thread", Text),
        Column("user_id", Text),
        Column("size", Integer, nullable=False),
        Column("attributes", Text),
        Column("payload", LargeBinary),
    )
    create_index("ingest_rejected", "organization", "rejected_at", "id")
    create_index("ingest_rejected", "rejected_at")
