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
    create_jobs("orchestrator")
    create_replies("orchestrator")
