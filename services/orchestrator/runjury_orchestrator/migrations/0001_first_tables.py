"""The orchestrator's first tables."""

from sqlalchemy import Column, Float, Integer, Text

from runjury_kit.migrations.first import (
    MOMENT,
    NAME,
    create_event_tables,
    create_index,
    create_jobs,
    create_replies,
    create_table,
    create_table_with_subject,
)

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("orchestrator")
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
    )
    create_index("orchestrator_runs", "evaluation_id", "run_id")
    create_index("orchestrator_runs", "organization", "run_id")
    create_table(
        "orchestrator_casts",
        Column("run_id", NAME, primary_key=True),
        Column("evaluation_id", NAME, nullable=False),
        Column("content", Text, nullable=False),
    )
    create_index("orchestrator_casts", "evaluation_id")
    create_table(
        "orchestrator_scenarios",
        Column("run_id", NAME, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("evaluation_id", NAME, nullable=False),
        Column("content", Text, nullable=False),
    )
    create_index("orchestrator_scenarios", "evaluation_id")
    create_table(
        "orchestrator_steps",
        Column("run_id", NAME, primary_key=True),
        Column("scenario", Integer, primary_key=True),
        Column("repeat", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        Column("turn_id", NAME, nullable=False),
        Column("evaluation_id", NAME, nullable=False),
        Column("thread", Text, nullable=False),
        Column("user_id", Text),
        Column("waiting_since", MOMENT),
        Column("content", Text, nullable=False),
    )
    create_index("orchestrator_steps", "evaluation_id")
    create_index("orchestrator_steps", "turn_id")
    create_index("orchestrator_steps", "waiting_since", filled="waiting_since")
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
    )
    create_index("orchestrator_backtests", "organization", "id")
    create_jobs("orchestrator")
    create_table_with_subject(
        "orchestrator_backtest_jobs",
        Column("id", NAME, primary_key=True),
        Column("lane", NAME, nullable=False),
        Column("lane_limit", Integer, nullable=False),
        Column("created_at", MOMENT, nullable=False),
        Column("ready_at", MOMENT),
        Column("finished_at", MOMENT),
        Column("token", Text),
        Column("failures", Integer, nullable=False),
        Column("payload", Text),
    )
    create_index("orchestrator_backtest_jobs", "finished_at")
    create_index("orchestrator_backtest_jobs", "organization", "lane", "ready_at", "id", filled="ready_at")
    create_replies("orchestrator")
