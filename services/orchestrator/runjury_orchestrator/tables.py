"""The orchestrator's tables. Erasure goes through them in this order, so it too locks a run's row first."""

from sqlalchemy import Column, Float, Index, Integer, Text

from runjury_contracts.backtests import BacktestPreview, Blocked, CheckResult
from runjury_contracts.casts import Cast
from runjury_contracts.evaluations import Scenario
from runjury_contracts.turns import Usage
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.jobs.queue import JobTable
from runjury_kit.schema import Schema, sparse_index
from runjury_kit.web.idempotency import replies_table
from runjury_orchestrator.backtests.planning import Plan
from runjury_orchestrator.domain.conversations import Conversation, PlayedStep

schema = Schema("orchestrator")

runs = schema.table(
    "runs",
    Column("run_id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False),
    Column("evaluation", Name, nullable=False),
    Column("evaluation_version", Integer, nullable=False),
    Column("agent", Name, nullable=False),
    Column("agent_version", Integer, nullable=False),
    Column("key", Name, nullable=False),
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
    Column("queued_at", Moment, nullable=False),
    Column("started_at", Moment),
    Column("finished_at", Moment),
    Index(None, "organization", "run_id"),
    Index(None, "evaluation_id", "run_id"),
)

# This and the scenarios are a run's snapshot. They are apart from its row, which is rewritten all the time.
casts = schema.table(
    "casts",
    Column("run_id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("content", Document(Cast), nullable=False),
)

scenarios = schema.table(
    "scenarios",
    Column("run_id", Name, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("content", Document(Scenario), nullable=False),
)

steps = schema.table(
    "steps",
    Column("run_id", Name, primary_key=True),
    Column("scenario", Integer, primary_key=True),
    Column("repeat", Integer, primary_key=True),
    Column("step", Integer, primary_key=True),
    Column("turn_id", Name, nullable=False, index=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("thread", Text, nullable=False),
    Column("user_id", Text),
    # Null once the step has all its outcomes, or its run has stopped.
    Column("waiting_since", Moment),
    Column("content", Document(PlayedStep), nullable=False),
    sparse_index("waiting_since", "waiting_since"),
)

backtests = schema.table(
    "backtests",
    Column("id", Name, primary_key=True),
    Column("agent", Name, nullable=False),
    Column("key", Name, nullable=False),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("queued_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Column("preview", Document(BacktestPreview), nullable=False),
    Column("cursor", Text),
    Column("blocked", Document(Blocked), nullable=False),
    Column("judge_usage", Document(Usage), nullable=False),
    Column("checks", Document(list[CheckResult]), nullable=False),
    Index(None, "organization", "id"),
)

jobs = JobTable(schema, Conversation)
backtest_jobs = JobTable(schema, Plan, "backtest_jobs")
replies = replies_table(schema)
