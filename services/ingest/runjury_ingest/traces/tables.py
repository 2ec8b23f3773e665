from datetime import timedelta

from sqlalchemy import BigInteger, Column, LargeBinary, Text

from runjury_ingest.tables import schema
from runjury_ingest.traces.domain.spans import ClosedTrace
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index

traces = schema.table(
    "traces",
    Column("id", Name, primary_key=True),
    Column("key", Name, nullable=False),
    # These four describe the spans that are waiting. When there are none, the times are null.
    Column("began_at", Moment),
    Column("due_at", Moment),
    Column("spans", BigInteger, nullable=False),
    Column("size", BigInteger, nullable=False),
    # Names the replica that is assembling the trace. A new span takes it away.
    Column("claim", Text),
    Column("judged", Document(ClosedTrace)),
    Column("closed_at", Moment),
    sparse_index("due_at", "due_at"),
)
schema.expire(traces.c.closed_at, timedelta(days=1))

# One row holds the spans of one trace that came in one request.
spans = schema.table(
    "spans",
    Column("trace_id", Name, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("thread", Text),
    Column("user_id", Text),
    Column("content", LargeBinary, nullable=False),
)
schema.spare(spans)
