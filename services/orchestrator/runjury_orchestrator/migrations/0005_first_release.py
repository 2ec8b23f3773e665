"""The orchestrator service's tables as the first release made them."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, Text, false

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import (
    MOMENT,
    NAME,
    create_jobs,
    create_replies,
    create_table,
    partial_index,
)

revision = "0005"
down_revision = None


def upgrade() -> None:
    create_common_tables("orchestrator")
    create_table(
        "orchestrator_runs",
        Column("run_id", NAME, primary_key=True),
        Column("evaluation_id", NAME, nullable=False),
        Column("evaluation", NAME, nullable=False),
        Column("evaluation_version", Integer, nullable=False),
        Column("agent", NAME, nullable=False),
        Column("agent_version", Integer, nullable=False),
        Column("key", NAME, nullable=False),
        Column("on_behalf_of", Text),
        Column("release", Text),
        Column("repeats", Integer, nullable=False),
        Column("min_score", Float),
        Column("status", Text, nullable=False),
        Column("reason", Text),
        Column("steps_total", Integer, nullable=False),
        Column("steps_done", Integer, nullable=False),
        Column("steps_passed", Integer, nullable=False),
        Column("steps_warned", Integer, nullable=False),
        Column("queued_at", MOMENT, nullable=False),
        Column("started_at", MOMENT),
        Column("finished_at", MOMENT),
        Column("own_left", Integer, nullable=False, server_default="0"),
        Column("own_failed", Integer, nullable=False, server_default="0"),
        Column("regraded_from", NAME),
        Column("draft", Boolean, nullable=False, server_default=false()),
        Column("schedule", NAME),
        Column("person", NAME),
        Column("content", Text, nullable=False, server_default="kept"),
        Index(None, "evaluation_id", "run_id"),
        Index(None, "organization", "run_id"),
        partial_index("schedule", "run_id", filled="schedule"),
    )
    create_table(
        "orchestrator_casts",
        Column("run_id", NAME, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("content", Text, nullable=False),
        Column("terms", Text),
    )
    create_table(
        "orchestrator_scenarios",
        Column("run_id", NAME, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("content", Text, nullable=False),
        Column("brief", Text),
    )
    create_table(
        "orchestrator_steps",
        Column("run_id", NAME, primary_key=True),
        Column("scenario", Integer, primary_key=True),
        Column("repeat", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        Column("turn_id", NAME, nullable=False, index=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("thread", Text, nullable=False, index=True),
        Column("user_id", Text),
        Column("waiting_since", MOMENT),
        Column("content", Text, nullable=False),
        Column("evidence", Text),
        Column("gone", Text),
        Column("brief", Text),
        partial_index("waiting_since", filled="waiting_since"),
    )
    create_table(
        "orchestrator_backtests",
        Column("id", NAME, primary_key=True),
        Column("agent", NAME, nullable=False),
        Column("key", NAME, nullable=False),
        Column("status", Text, nullable=False),
        Column("reason", Text),
        Column("queued_at", MOMENT, nullable=False),
        Column("finished_at", MOMENT),
        Column("preview", Text, nullable=False),
        Column("cursor", Text),
        Column("blocked", Text, nullable=False),
        Column("judge_usage", Text, nullable=False),
        Column("checks", Text, nullable=False),
        Column("draft", Boolean, nullable=False, server_default=false()),
        Index(None, "organization", "id"),
    )
    create_jobs("orchestrator_jobs")
    create_jobs("orchestrator_backtest_jobs")
    create_replies("orchestrator")
    create_table(
        "orchestrator_answers",
        Column("run_id", NAME, primary_key=True),
        Column("scenario", Integer, primary_key=True),
        Column("repeat", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("thread", Text, nullable=False),
        Column("user_id", Text),
        Column("content", Text, nullable=False),
        Column("evidence", Text),
    )
    create_table(
        "orchestrator_utterances",
        Column("run_id", NAME, primary_key=True),
        Column("scenario", Integer, primary_key=True),
        Column("repeat", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("thread", Text, nullable=False),
        Column("user_id", Text),
        Column("content", Text, nullable=False),
    )
    create_table(
        "orchestrator_sources",
        Column("run_id", NAME, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("scenario", Integer, nullable=False),
        Column("repeat", Integer),
        Column("thread", Text, nullable=False, index=True),
        Column("user_id", Text),
        Column("happened_at", MOMENT, nullable=False),
        partial_index("user_id", filled="user_id"),
    )
    create_table(
        "orchestrator_examples",
        Column("backtest_id", NAME, primary_key=True),
        Column("check_number", Integer, primary_key=True),
        Column("turn", NAME, primary_key=True),
        Column("thread", Text),
        Column("user_id", Text),
        Column("happened_at", MOMENT, nullable=False),
        Column("time", MOMENT, nullable=False),
        Column("status", Text, nullable=False),
        Column("reason", Text),
        Column("score", Float),
    )
    create_table(
        "orchestrator_schedules",
        Column("id", NAME, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("cron", Text, nullable=False),
        Column("time_zone", Text, nullable=False),
        Column("agents", Text),
        Column("key", NAME, nullable=False),
        Column("paused", Boolean, nullable=False),
        Column("due_at", MOMENT),
        Column("held_until", MOMENT),
        Column("revision", Integer, nullable=False),
        Column("last_tick", Text),
        Column("created_at", MOMENT, nullable=False),
        Index(None, "organization", "id"),
        partial_index("due_at", filled="due_at"),
    )
