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
    required,
)

revision = "0005"
down_revision = None


def upgrade() -> None:
    create_common_tables("aggregator")
    create_jobs("aggregator_jobs")
    create_table_with_subject(
        "aggregator_turns",
        Column("id", NAME, primary_key=True),
        required("time", MOMENT),
        required("origin", Text),
        required("agent", NAME),
        required("agent_version", Integer),
        required("key", NAME),
        required("traffic", Boolean),
        required("pending", Boolean),
        required("size", Integer),
        required("content", Text),
        required("draft", Boolean, server_default=false()),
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
        required("content", Text),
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
        required("agent", NAME),
        required("width", Integer),
        required("start", MOMENT, index=True),
        required("name", NAME),
        required("passed", BigInteger),
        required("failed", BigInteger),
        required("undecided", BigInteger),
        required("scored", BigInteger),
        required("score_sum", Float),
        PrimaryKeyConstraint("organization", "agent", "width", "start", "name"),
    )
    create_table(
        "aggregator_turn_counts",
        required("agent", NAME),
        required("width", Integer),
        required("start", MOMENT, index=True),
        required("turns", BigInteger),
        PrimaryKeyConstraint("organization", "width", "start", "agent"),
    )
    create_table(
        "aggregator_trends",
        required("agent", NAME),
        required("width", Integer),
        required("start", MOMENT),
        required("name", NAME),
        required("agent_version", Integer),
        required("release", NAME),
        required("passed", BigInteger),
        required("failed", BigInteger),
        required("undecided", BigInteger),
        required("scored", BigInteger),
        required("score_sum", Float),
        PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version", "release"),
    )
    create_table(
        "aggregator_histories",
        Column("id", NAME, primary_key=True),
        required("recent", Text),
        Column("announced_at", MOMENT),
    )
    create_table(
        "aggregator_failures",
        Column("turn_id", NAME, primary_key=True),
        required("agent", NAME),
        required("time", MOMENT),
        Index(None, "organization", "agent", "time", "turn_id"),
    )
    create_table_with_subject(
        "aggregator_judgements",
        Column("id", NAME, primary_key=True),
        Column("turn_id", NAME),
        Column("step", NAME),
        required("agent", NAME),
        required("name", NAME),
        required("kind", NAME),
        Column("judge_model", NAME),
        Column("judge_name", Text),
        required("status", Text),
        Column("score", Float),
        Column("correct", Boolean),
        Column("labelled_by", NAME),
        Column("labelled_at", MOMENT),
        required("draft", Boolean, server_default=false()),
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
        required("should_pass", Boolean),
        Column("happened_at", MOMENT),
        Index(None, "organization"),
    )
    create_table(
        "aggregator_usage",
        required("key", NAME),
        required("day", Date),
        required("agent", NAME),
        required("draft", Boolean),
        required("turns", BigInteger),
        required("judge_calls", BigInteger),
        required("input_tokens", BigInteger),
        required("output_tokens", BigInteger),
        required("without_tokens", BigInteger),
        required("without_cost", BigInteger),
        required("cost", Float),
        PrimaryKeyConstraint("organization", "key", "day", "agent", "draft"),
        Index(None, "organization", "day"),
    )
    create_table(
        "aggregator_billed",
        Column("id", NAME, primary_key=True),
        required("created_at", MOMENT, index=True),
    )
