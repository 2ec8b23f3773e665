"""The ingest's first tables."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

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
    create_table(
        "ingest_traces",
        Column("id", NAME, primary_key=True),
        Column("key", NAME, nullable=False),
        Column("began_at", MOMENT),
        Column("due_at", MOMENT),
        Column("spans", BigInteger, nullable=False),
        Column("size", BigInteger, nullable=False),
        Column("claim", Text),
        Column("judged", Text),
        Column("closed_at", MOMENT),
    )
    create_index("ingest_traces", "closed_at")
    create_index("ingest_traces", "due_at", filled="due_at")
    create_table(
        "ingest_spans",
        Column("trace_id", NAME, primary_key=True),
        Column("position", BigInteger, primary_key=True),
        Column("thread", Text),
        Column("user_id", Text),
        Column("content", LargeBinary, nullable=False),
    )
