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
    required,
)

revision = "0005"
down_revision = None


def upgrade() -> None:
    create_common_tables("orchestrator")
    create_table(
        "orchestrator_runs",
        Column("run_id", NAME, primary_key=True),
        required("evaluation_id", NAME),
        required("evaluation", NAME),
        required("evaluation_version", Integer),
        required("agent", NAME),
        required("agent_version", Integer),
        required("key", NAME),
        Column("on_behalf_of", Text),
        Column("release", Text),
        required("repeats", Integer),
        Column("min_score", Float),
        required("status", Text),
        Column("reason", Text),
        required("steps_total", Integer),
        required("steps_done", Integer),
        required("steps_passed", Integer),
        required("steps_warned", Integer),
        required("queued_at", MOMENT),
        Column("started_at", MOMENT),
        Column("finished_at", MOMENT),
        required("own_left", Integer, server_default="0"),
        required("own_failed", Integer, server_default="0"),
        Column("regraded_from", NAME),
        required("draft", Boolean, server_default=false()),
        Column("schedule", NAME),
        Column("person", NAME),
        required("content", Text, server_default="kept"),
        Index(None, "evaluation_id", "run_id"),
        Index(None, "organization", "run_id"),
        partial_index("schedule", "run_id", filled="schedule"),
    )
    create_table(
        "orchestrator_casts",
        Column("run_id", NAME, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("content", Text),
        Column("terms", Text),
    )
    create_table(
        "orchestrator_scenarios",
        Column("run_id", NAME, primary_key=True),
        Column("position", Integer, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("content", Text),
        Column("brief", Text),
    )
    create_table(
        "orchestrator_steps",
        Column("run_id", NAME, primary_key=True),
        Column("scenario", Integer, primary_key=True),
        Column("repeat", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        required("turn_id", NAME, index=True),
        required("evaluation_id", NAME, index=True),
        required("thread", Text, index=True),
        Column("user_id", Text),
        Column("waiting_since", MOMENT),
        required("content", Text),
        Column("evidence", Text),
        Column("gone", Text),
        Column("brief", Text),
        partial_index("waiting_since", filled="waiting_since"),
    )
    create_table(
        "orchestrator_backtests",
        Column("id", NAME, primary_key=True),
        required("agent", NAME),
        required("key", NAME),
        required("status", Text),
        Column("reason", Text),
        required("queued_at", MOMENT),
        Column("finished_at", MOMENT),
        required("preview", Text),
        Column("cursor", Text),
        required("blocked", Text),
        required("judge_usage", Text),
        required("checks", Text),
        required("draft", Boolean, server_default=false()),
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
        required("evaluation_id", NAME, index=True),
        required("thread", Text),
        Column("user_id", Text),
        required("content", Text),
        Column("evidence", Text),
    )
    create_table(
        "orchestrator_utterances",
        Column("run_id", NAME, primary_key=True),
        Column("scenario", Integer, primary_key=True),
        Column("repeat", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("thread", Text),
        Column("user_id", Text),
        required("content", Text),
    )
    create_table(
        "orchestrator_sources",
        Column("run_id", NAME, primary_key=True),
        Column("number", Integer, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("scenario", Integer),
        Column("repeat", Integer),
        required("thread", Text, index=True),
        Column("user_id", Text),
        required("happened_at", MOMENT),
        partial_index("user_id", filled="user_id"),
    )
    create_table(
        "orchestrator_examples",
        Column("backtest_id", NAME, primary_key=True),
        Column("check_number", Integer, primary_key=True),
        Column("turn", NAME, primary_key=True),
        Column("thread", Text),
        Column("user_id", Text),
        required("happened_at", MOMENT),
        required("time", MOMENT),
        required("status", Text),
        Column("reason", Text),
        Column("score", Float),
    )
    create_table(
        "orchestrator_schedules",
        Column("id", NAME, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("cron", Text),
        required("time_zone", Text),
        Column("agents", Text),
        required("key", NAME),
        required("paused", Boolean),
        Column("due_at", MOMENT),
        Column("held_until", MOMENT),
        required("revision", Integer),
        Column("last_tick", Text),
        required("created_at", MOMENT),
        Index(None, "organization", "id"),
        partial_index("due_at", filled="due_at"),
    )
