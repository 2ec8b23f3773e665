from datetime import timedelta

from sqlalchemy import BigInteger, Column, Float, Integer, PrimaryKeyConstraint
from sqlalchemy.schema import SchemaItem

from runjury_aggregator.tables import schema
from runjury_contracts.live.rates import WINDOWS
from runjury_kit.database.columns import Moment, Name


def _bucket() -> list[SchemaItem]:
    return [Column("agent", Name), Column("width", Integer), Column("start", Moment), Column("agent_version", Integer)]


def _counts_of_outcomes() -> list[SchemaItem]:
    counts = [Column(name, BigInteger, nullable=False) for name in ("passed", "failed", "undecided", "scored")]
    return [*counts, Column("score_sum", Float, nullable=False)]


# Windows have buckets of their own, so that reading one costs the same however many releases there are.
check_counts = schema.table(
    "check_counts",
    *_bucket(),
    Column("name", Name),
    *_counts_of_outcomes(),
    PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version"),
)

turn_counts = schema.table(
    "turn_counts",
    *_bucket(),
    Column("turns", BigInteger, nullable=False),
    Column("erred", BigInteger, nullable=False),
    PrimaryKeyConstraint("organization", "width", "start", "agent", "agent_version"),
)

for _counts in (check_counts, turn_counts):
    schema.expire(_counts.c.start, max(WINDOWS.values()) + timedelta(days=1))

# By the hour and the day, for good.
trends = schema.table(
    "trends",
    *_bucket(),
    Column("name", Name),
    # Empty for none: a key cannot be null.
    Column("release", Name),
    *_counts_of_outcomes(),
    PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version", "release"),
)
