from sqlalchemy import Boolean, Column, Index, Integer, Text, false

from runjury_aggregator.tables import erasable_columns, schema
from runjury_contracts.turns.outcomes import Outcome
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index, subject_columns

turns = schema.table(
    "turns",
    Column("id", Name, primary_key=True),
    Column("time", Moment, nullable=False),
    Column("origin", Text, nullable=False),
    Column("agent", Name, nullable=False),
    Column("agent_version", Integer, nullable=False),
    Column("key", Name, nullable=False),
    Column("traffic", Boolean, nullable=False),
    Column("pending", Boolean, nullable=False),
    # The bytes in `content`, so that a page can be cut before any of it is read.
    Column("size", Integer, nullable=False),
    *subject_columns(),
    Column("draft", Boolean, nullable=False, server_default=false()),
    Column("happened_at", Moment),
    # `blocked` or `erred`. Null for most.
    Column("ending", Text),
    Column("blocked_at", Text),
    Column("content", Text, nullable=False),
    Index(None, "organization", "time", "id", "origin"),
    Index(None, "organization", "agent", "time", "id", "origin"),
    Index(None, "organization", "thread", "time", "id"),
    sparse_index("ending", "organization", "ending", "time", "id"),
    sparse_index("user_id", "organization", "user_id", "time", "id"),
)
schema.spare(turns)

# There is no foreign key: an outcome may arrive before its turn.
outcomes = schema.table(
    "outcomes",
    Column("turn_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    *erasable_columns(),
    # What turns are found by. `status` has `undecided` for `invalid`, and the last three are the turn's.
    Column("name", Name),
    Column("status", Text),
    Column("time", Moment),
    Column("agent", Name),
    Column("origin", Text),
    Column("content", Document(Outcome), nullable=False),
    # One index for every combination of filters: it is written at its end, and searched without reading a row.
    Index("aggregator_outcomes_as_listed", "organization", "time", "turn_id", "name", "status", "agent", "origin"),
)

# The turns of real traffic that have a failed outcome.
failures = schema.table(
    "failures",
    Column("turn_id", Name, primary_key=True),
    Column("agent", Name, nullable=False),
    Column("time", Moment, nullable=False),
    Index(None, "organization", "agent", "time", "turn_id"),
)

schema.retain(turns.c.time)
schema.retain(outcomes.c.happened_at)
schema.retain(failures.c.time)
