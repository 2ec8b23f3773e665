"""The ingest service's tables as the first release made them."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, Text, false

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, partial_index

revision = "0002"
down_revision = None


def upgrade() -> None:
    create_common_tables("ingest")
    create_table(
        "ingest_seen", Column("id", NAME, primary_key=True), Column("created_at", MOMENT, nullable=False, index=True)
    )
    create_table(
        "ingest_rejected",
        Column("id", NAME, primary_key=True),
        Column("rejected_at", MOMENT, nullable=False, index=True),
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
        Column("malformed", Boolean, nullable=False, server_default=false()),
        Index(None, "organization", "rejected_at", "id"),
    )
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
        Column("closed_at", MOMENT, index=True),
        partial_index("due_at", filled="due_at"),
    )
    create_table(
        "ingest_spans",
        Column("trace_id", NAME, primary_key=True),
        Column("position", BigInteger, primary_key=True),
        Column("thread", Text),
        Column("user_id", Text),
        Column("content", LargeBinary, nullable=False),
    )
