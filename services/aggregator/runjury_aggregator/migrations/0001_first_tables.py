"""The aggregator's first tables."""

from sqlalchemy import BigInteger, Boolean, Column, Float, Integer, PrimaryKeyConstraint, Text

from runjury_kit.migrations.first import (
    MOMENT,
    NAME,
    create_event_tables,
    create_index,
    create_jobs,
    create_table,
    create_table_with_subject,
)

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("aggregator")
    create_jobs("aggregator")
    create_table_with_subject(
        "aggregator_turns",
        Column("id", NAME, primary_key=True),
        Column("time", MOMENT, nullable=False),
        Column("origin", Text, nullable=False),
        Column("agent", NAME, nullable=False),
        Column("agent_version", Integer, nullable=False),
        Column("key", NAME, nullable=False),
        Column("traffic", Boolean, nullable=False),
        Column("pending", Boolean, nullable=False),
        Column("size", Integer, nullable=False),
        Column("content", Text, nullable=False),
    )
    create_index("aggregator_turns", "organization", "agent", "time", "id")
    create_index("aggregator_turns", "organization", "thread")
    create_index("aggregator_turns", "organization", "time", "id")
    create_table_with_subject(
        "aggregator_outcomes",
        Column("turn_id", NAME, primary_key=True),
        Column("id", NAME, primary_key=True),
        Column("content", Text, nullable=False),
    )
    create_table(
        "aggregator_check_counts",
        Column("agent", NAME, nullable=False),
        Column("width", Integer, nullable=False),
        Column("start", MOMENT, nullable=False),
        Column("name", NAME, nullable=False),
        Column("passed", BigInteger, nullable=False),
        Column("failed", BigInteger, nullable=False),
        Column("undecided", BigInteger, nullable=False),
        Column("scored", BigInteger, nullable=False),
        Column("score_sum", Float, nullable=False),
        PrimaryKeyConstraint("organization", "agent", "width", "start", "name"),
    )
    create_index("aggregator_check_counts", "start")
    create_table(
        "aggregator_turn_counts",
        Column("agent", NAME, nullable=False),
        Column("width", Integer, nullable=False),
        Column("start", MOMENT, nullable=False),
        Column("turns", BigInteger, nullable=False),
        PrimaryKeyConstraint("organization", "width", "start", "agent"),
    )
    create_index("aggregator_turn_counts", "start")
    create_table(
        "aggregator_trends",
        Column("agent", NAME, nullable=False),
        Column("width", Integer, nullable=False),
        Column("start", MOMENT, nullable=False),
        Column("name", NAME, nullable=False),
        Column("agent_version", Integer, nullable=False),
        Column("release", NAME, nullable=False),
        Column("passed", BigInteger, nullable=False),
        Column("failed", BigInteger, nullable=False),
        Column("undecided", BigInteger, nullable=False),
        Column("scored", BigInteger, nullable=False),
        Column("score_sum", Float, nullable=False),
        PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version", "release"),
    )
    create_table(
        "aggregator_histories",
        Column("id", NAME, primary_key=True),
        Column("recent", Text, nullable=False),
        Column("announced_at", MOMENT),
    )
