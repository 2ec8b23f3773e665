from sqlalchemy import Boolean, Column, Float, Index, Integer, Text, false

from runjury_base.usage import Usage
from runjury_contracts.live.backtests import BacktestPreview, Blocked, CheckResult
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.jobs.queue import JobTable
from runjury_orchestrator.backtests.domain import BacktestPlan
from runjury_orchestrator.tables import schema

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
    Column("draft", Boolean, nullable=False, server_default=false()),
    Index(None, "organization", "id"),
)

examples = schema.table(
    "examples",
    Column("backtest_id", Name, primary_key=True),
    Column("check_number", Integer, primary_key=True),
    Column("turn", Name, primary_key=True),
    Column("thread", Text),
    Column("user_id", Text),
    Column("happened_at", Moment, nullable=False),
    Column("time", Moment, nullable=False),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("score", Float),
)
schema.retain(examples.c.happened_at)

jobs = JobTable(schema, BacktestPlan, "backtest_jobs")
