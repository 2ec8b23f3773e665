from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, Text, false

from runjury_ingest.tables import schema
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import DEAD_LETTER_RETENTION

REJECTED_RETENTION = DEAD_LETTER_RETENTION

rejected = schema.table(
    "rejected",
    Column("id", Name, primary_key=True),
    Column("rejected_at", Moment, nullable=False),
    Column("published_at", Moment, nullable=False),
    Column("origin", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("key", Name),
    Column("source", Text),
    Column("event_id", Text),
    Column("agent", Text),
    Column("thread", Text),
    Column("user_id", Text),
    Column("size", Integer, nullable=False),
    Column("attributes", Document(dict[str, str])),
    Column("payload", LargeBinary),
    Column("malformed", Boolean, nullable=False, server_default=false()),
    Index(None, "organization", "rejected_at", "id"),
)
schema.expire(rejected.c.rejected_at, REJECTED_RETENTION)
schema.retain(rejected.c.published_at)
schema.spare(rejected)
