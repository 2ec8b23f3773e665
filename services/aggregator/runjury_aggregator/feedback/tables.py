from datetime import timedelta

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, PrimaryKeyConstraint, Text
from sqlalchemy.schema import SchemaItem

from runjury_aggregator.rates.domain import MINUTE
from runjury_aggregator.tables import erasable_columns, schema
from runjury_contracts.live.rates import WINDOWS
from runjury_kit.database.columns import Document, Moment, Name

LONGEST_WAIT = timedelta(days=7)
"""How long feedback is kept while its turn has not come."""


def _as_given() -> list[SchemaItem]:
    return [
        # The turn's id or the trace's, as the request named it.
        Column("target", Name, nullable=False),
        Column("given_by", Name, nullable=False),
        # Which turns the giver reaches: null for those of every agent.
        Column("agents", Document(list[str])),
        Column("sees_drafts", Boolean, nullable=False),
        Column("given_at", Moment, nullable=False),
        Column("rating", Text, nullable=False),
    ]


# The feedback that stands for each stored turn. Its other columns are the turn's, so that it is counted without a join.
feedback = schema.table(
    "feedback",
    Column("turn_id", Name, primary_key=True),
    *_as_given(),
    Column("comment", Text),
    Column("time", Moment, nullable=False),
    Column("agent", Name, nullable=False),
    Column("agent_version", Integer, nullable=False),
    Column("release", Text),
    Column("origin", Text, nullable=False),
    Column("draft", Boolean, nullable=False),
    *erasable_columns(),
    Index(None, "organization", "rating", "time", "turn_id"),
    Index(None, "organization", "agent", "time", "turn_id"),
)
schema.retain(feedback.c.time)

# Feedback whose turn is not stored. It has a thread and a user only if its turn was stored once, and then withdrawn.
# Each giver has its own row, or a key could displace feedback on a turn that it does not reach.
waiting_feedback = schema.table(
    "waiting_feedback",
    *_as_given(),
    Column("comment", Text, info={"sealed": True}),
    Column("thread", Text),
    Column("user_id", Text),
    PrimaryKeyConstraint("target", "organization", "given_by"),
)
schema.expire(waiting_feedback.c.given_at, LONGEST_WAIT)
schema.retain(waiting_feedback.c.given_at)

# Of real traffic, by the turn's time. Those by the hour and the day are kept for good.
feedback_counts = schema.table(
    "feedback_counts",
    Column("agent", Name),
    Column("width", Integer),
    Column("start", Moment),
    Column("agent_version", Integer),
    # Empty for none: a key cannot be null.
    Column("release", Name),
    Column("up", BigInteger, nullable=False),
    Column("down", BigInteger, nullable=False),
    PrimaryKeyConstraint("organization", "agent", "width", "start", "agent_version", "release"),
)
schema.expire(feedback_counts.c.start, max(WINDOWS.values()) + timedelta(days=1), feedback_counts.c.width == MINUTE)
