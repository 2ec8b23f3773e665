"""The orchestrator's tables. Erasure goes through them in this order, so it too locks a run's row first."""

from datetime import timedelta

from sqlalchemy import Boolean, Column, ColumnElement, Float, Index, Integer, Table, Text, and_, bindparam, false
from sqlalchemy.schema import SchemaItem

from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.live.backtests import BacktestPreview, Blocked, CheckResult
from runjury_contracts.turns.turns import Usage
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.jobs.queue import JobTable
from runjury_kit.schema import Schema, sparse_index
from runjury_kit.web.idempotency import replies_table
from runjury_orchestrator.backtests.planning import Plan
from runjury_orchestrator.domain.conversations import Answer, Conversation, Evidence, PlayedStep
from runjury_orchestrator.domain.scripts import Script
from runjury_orchestrator.domain.simulating import Utterance
from runjury_orchestrator.domain.snapshots import Terms
from runjury_orchestrator.schedules.tables import ScheduleTables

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
    Column("own_left", Integer, nullable=False, server_default="0"),
    Column("own_failed", Integer, nullable=False, server_default="0"),
    Column("regraded_from", Name),
    Column("draft", Boolean, nullable=False, server_default=false()),
    Column("schedule", Name),
    Column("person", Name),
    Column("content", Text, nullable=False, server_default="kept"),
    Column("outages", Integer, nullable=False, server_default="0"),
    Column("replay_count", Integer, nullable=False, server_default="0"),
    Column("strict_score", Float),
    Column("best_score", Float),
    sparse_index("schedule", "schedule", "run_id"),
    Index(None, "organization", "run_id"),
    Index(None, "evaluation_id", "run_id"),
)

# This and the scenarios are a run's snapshot. They are apart from its row, which is rewritten all the time.
casts = schema.table(
    "casts",
    Column("run_id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("content", Document(ResolvedAgent), nullable=False),
    Column("terms", Document(Terms)),
)

copies = schema.table(
    "copies",
    Column("run_id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("started_by", Name, nullable=False),
    Column("sealed", Text, nullable=False),
    Column("kept_seconds", Float, nullable=False),
    # Null until the run has ended.
    Column("expires_at", Moment),
)
schema.expire(copies.c.expires_at, timedelta(0))

scenarios = schema.table(
    "scenarios",
    Column("run_id", Name, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("content", Document(Script), nullable=False),
    Column("brief", Text),
)


def _table_by_step(name: str, *items: SchemaItem) -> Table:
    place = (Column(part, Integer, primary_key=True) for part in ("scenario", "repeat", "step"))
    owners = Column("evaluation_id", Name, nullable=False, index=True), Column("thread", Text, nullable=False)
    return schema.table(
        name, Column("run_id", Name, primary_key=True), *place, *owners, Column("user_id", Text), *items
    )


def of_one_conversation(table: Table) -> ColumnElement[bool]:
    """For a table by step. Its parameters are the fields of a Conversation."""
    row = table.c
    return and_(
        row.run_id == bindparam("run"), row.scenario == bindparam("scenario"), row.repeat == bindparam("repeat")
    )


steps = _table_by_step(
    "steps",
    Column("turn_id", Name, nullable=False, index=True),
    # Null once the step has all its outcomes, or its run has stopped.
    Column("waiting_since", Moment),
    Column("content", Document(PlayedStep), nullable=False),
    Column("evidence", Document(Evidence)),
    Column("gone", Text),
    # Null until the step is graded.
    Column("brief", Text),
    sparse_index("waiting_since", "waiting_since"),
    Index(None, "thread"),
)

# What a run that calls no agent has to grade. They are dropped when it finishes, having become its steps.
answers = _table_by_step(
    "answers", Column("content", Document(Answer), nullable=False), Column("evidence", Document(Evidence))
)

utterances = _table_by_step("utterances", Column("content", Document(Utterance), nullable=False))

sources = schema.table(
    "sources",
    Column("run_id", Name, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("scenario", Integer, nullable=False),
    Column("repeat", Integer),
    Column("thread", Text, nullable=False, index=True),
    Column("user_id", Text),
    Column("happened_at", Moment, nullable=False),
    sparse_index("user_id", "user_id"),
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

jobs = JobTable(schema, Conversation)
# A run has to finish, and its report to add up, so its rows are blanked and not deleted.
schema.spare(steps, answers, utterances, sources, jobs.table)
backtest_jobs = JobTable(schema, Plan, "backtest_jobs")
replies = replies_table(schema)
schedules = ScheduleTables(schema)
