"""The aggregator service's tables as the first release made them."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, Index, Integer, PrimaryKeyConstraint, Text, false

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import (
    MOMENT,
    NAME,
    create_jobs,
    create_table,
    create_table_with_subject,
    partial_index,
)

revision = "0005"
down_revision = None


def upgrade() -> None:
    create_common_tables("aggregator")
    create_jobs("aggregator_jobs")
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
        Column("draft", Boolean, nullable=False, server_default=false()),
        Column("happened_at", MOMENT),
        Column("ending", Text),
        Column("blocked_at", Text),
        partial_index("organization", "user_id", "time", "id", filled="user_id"),
        Index(None, "organization", "time", "id", "origin"),
        Index(None, "organization", "agent", "time", "id", "origin"),
        Index(None, "organization", "thread", "time", "id"),
        partial_index("organization", "ending", "time", "id", filled="ending"),
    )
    create_table_with_subject(
        "aggregator_outcomes",
        Column("turn_id", NAME, primary_key=True),
        Column("id", NAME, primary_key=True),
        Column("content", Text, nullable=False),
        Column("happened_at", MOMENT),
        Column("time", MOMENT),
        Column("name", NAME),
        Column("status", Text),
        Column("agent", NAME),
        Column("origin", Text),
        Index(None, "organization", "thread"),
        partial_index("organization", "user_id", filled="user_id"),
        Index(None, "organization", "happened_at"),
        Index("aggregator_outcomes_as_listed", "organization", "time", "turn_id", "name", "status", "agent", "origin"),
    )
    create_table(
        "aggregator_check_counts",
        Column("agent", NAME, nullable=False),
        Column("width", Integer, nullable=False),
        Column("start", MOMENT, nullable=False, index=True),
        Column("name", NAME, nullable=False),
        Column("passed", BigInteger, nullable=False),
        Column("failed", BigInteger, nullable=False),
        Column("undecided", BigInteger, nullable=False),
        Column("scored", BigInteger, nullable=False),
        Column("score_sum", Float, nullable=False),
        PrimaryKeyConstraint("organization", "agent", "width", "start", "name"),
    )
    create_table(
        "aggregator_turn_counts",
        Column("agent", NAME, nullable=False),
        Column("width", Integer, nullable=False),
        Column("start", MOMENT, nullable=False, index=True),
        Column("turns", BigInteger, nullable=False),
        PrimaryKeyConstraint("organization", "width", "start", "agent"),
    )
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
    create_table(
        "aggregator_failures",
        Column("turn_id", NAME, primary_key=True),
        Column("agent", NAME, nullable=False),
        Column("time", MOMENT, nullable=False),
        Index(None, "organization", "agent", "time", "turn_id"),
    )
    create_table_with_subject(
        "aggregator_judgements",
        Column("id", NAME, primary_key=True),
        Column("turn_id", NAME),
        Column("step", NAME),
        Column("agent", NAME, nullable=False),
        Column("name", NAME, nullable=False),
        Column("kind", NAME, nullable=False),
        Column("judge_model", NAME),
        Column("judge_name", Text),
        Column("status", Text, nullable=False),
        Column("score", Float),
        Column("correct", Boolean),
        Column("labelled_by", NAME),
        Column("labelled_at", MOMENT),
        Column("draft", Boolean, nullable=False, server_default=false()),
        Column("happened_at", MOMENT),
        partial_index("step", filled="step"),
        partial_index("organization", "labelled_at", "id", filled="labelled_at"),
        Index(None, "organization", "thread"),
        partial_index("organization", "user_id", filled="user_id"),
        Index(None, "organization", "happened_at"),
    )
    create_table_with_subject(
        "aggregator_examples",
        Column("step", NAME, primary_key=True),
        Column("should_pass", Boolean, nullable=False),
        Column("happened_at", MOMENT),
        Index(None, "organization"),
    )
    create_table(
        "aggregator_usage",
        Column("key", NAME, nullable=False),
        Column("day", Date, nullable=False),
        Column("agent", NAME, nullable=False),
        Column("draft", Boolean, nullable=False),
        Column("turns", BigInteger, nullable=False),
        Column("judge_calls", BigInteger, nullable=False),
        Column("input_tokens", BigInteger, nullable=False),
        Column("output_tokens", BigInteger, nullable=False),
        Column("without_tokens", BigInteger, nullable=False),
        Column("without_cost", BigInteger, nullable=False),
        Column("cost", Float, nullable=False),
        PrimaryKeyConstraint("organization", "key", "day", "agent", "draft"),
        Index(None, "organization", "day"),
    )
    create_table(
        "aggregator_billed",
        Column("id", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False, index=True),
    )
