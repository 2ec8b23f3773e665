"""The aggregator's tables."""

from sqlalchemy import Column, Index, Integer, Text

from runjury_contracts.outcomes import Outcome
from runjury_contracts.turns import Turn
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.schema import Schema, subject_columns

schema = Schema("aggregator")

turns = schema.table(
    "turns",
    Column("id", Name, primary_key=True),
    Column("time", Moment, nullable=False),
    Column("origin", Text, nullable=False),
    Column("agent", Name, nullable=False),
    Column("agent_version", Integer, nullable=False),
    Column("key", Name, nullable=False),
    *subject_columns(),
    Column("content", Document(Turn), nullable=False),
    Index(None, "organization", "time", "id"),
    Index(None, "organization", "agent", "time", "id"),
    Index(None, "organization", "thread"),
)

# There is no foreign key: an outcome may arrive before its turn.
outcomes = schema.table(
    "outcomes",
    Column("turn_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    *subject_columns(),
    Column("content", Document(Outcome), nullable=False),
)
