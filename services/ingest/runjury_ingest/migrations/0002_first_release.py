"""The ingest service's tables as the first release made them."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, Text, false

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, partial_index, required

revision = "0002"
down_revision = None


def upgrade() -> None:
    create_common_tables("ingest")
    create_table("ingest_seen", Column("id", NAME, primary_key=True), required("created_at", MOMENT, index=True))
    create_table(
        "ingest_rejected",
        Column("id", NAME, primary_key=True),
        required("rejected_at", MOMENT, index=True),
        required("published_at", MOMENT),
        required("origin", Text),
        required("reason", Text),
        Column("key", NAME),
        Column("source", Text),
        Column("event_id", Text),
        Column("agent", Text),
        Column("thread", Text),
        Column("user_id", Text),
        required("size", Integer),
        Column("attributes", Text),
        Column("payload", LargeBinary),
        required("malformed", Boolean, server_default=false()),
        Index(None, "organization", "rejected_at", "id"),
    )
    create_table(
        "ingest_traces",
        Column("id", NAME, primary_key=True),
        required("key", NAME),
        Column("began_at", MOMENT),
        Column("due_at", MOMENT),
        required("spans", BigInteger),
        required("size", BigInteger),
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
        required("content", LargeBinary),
    )
