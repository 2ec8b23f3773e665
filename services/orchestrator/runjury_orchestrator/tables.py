"""The tables of runs, which most features use. Erasure goes through them in order, so it too locks a run first."""

from datetime import timedelta

from sqlalchemy import Boolean, Column, ColumnElement, Float, Index, Integer, Table, Text, and_, bindparam, false
from sqlalchemy.schema import SchemaItem

from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_erasure.schema import ErasableSchema
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index
from runjury_kit.idempotency import replies_table
from runjury_kit.jobs.queue import JobTable
from runjury_orchestrator.columns import LeanDocument, ScriptDocument
from runjury_orchestrator.conversations.domain.simulation import Utterance
from runjury_orchestrator.conversations.domain.steps import ConversationId, PlayedStep, StoredAnswer, TurnEvidence
from runjury_orchestrator.runs.domain.snapshots import RunOptions

schema = ErasableSchema("orchestrator")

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
    Column("model", Name),
    # The same for the runs of one evaluation that one request started. Null for a run that was alone.
    Column("batch", Name),
    Column("evaluation_draft", Boolean, nullable=False, server_default=false()),
    Column("agent_draft", Boolean, nullable=False, server_default=false()),
    sparse_index("batch", "batch"),
    sparse_index("schedule", "schedule", "run_id"),
    Index(None, "organization", "run_id"),
    Index(None, "evaluation_id", "run_id"),
)

# This and the scenarios are a run's snapshot. They are apart from its row, which is rewritten all the time.
run_agents = schema.table(
    "casts",
    Column("run_id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("content", Document(ResolvedAgent), nullable=False, info={"sealed": "addresses"}),
    Column("terms", Document(RunOptions)),
    # Its figures for a leaderboard, once a run of a batch has completed.
    Column("entrant", Text),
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
    "scripts",
    Column("run_id", Name, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("content", ScriptDocument, nullable=False, info={"sealed": "addresses"}),
    Column("brief", Text),
)


def _table_by_step(name: str, *items: SchemaItem) -> Table:
    place = (Column(part, Integer, primary_key=True) for part in ("scenario", "repeat", "step"))
    owners = Column("evaluation_id", Name, nullable=False, index=True), Column("thread", Text, nullable=False)
    return schema.table(
        name, Column("run_id", Name, primary_key=True), *place, *owners, Column("user_id", Text), *items
    )


def of_one_conversation(table: Table) -> ColumnElement[bool]:
    """Picks a conversation's steps, answers or utterances. Its parameters are the fields of a ConversationId."""
    row = table.c
    return and_(
        row.run_id == bindparam("run"), row.scenario == bindparam("scenario"), row.repeat == bindparam("repeat")
    )


steps = _table_by_step(
    "played_steps",
    Column("turn_id", Name, nullable=False, index=True),
    # Null once the step has all its outcomes, or its run has stopped.
    Column("waiting_since", Moment),
    Column("content", LeanDocument(PlayedStep), nullable=False),
    Column("evidence", LeanDocument(TurnEvidence)),
    Column("gone", Text),
    # Null until the step is graded.
    Column("brief", Text),
    sparse_index("waiting_since", "waiting_since"),
    Index(None, "thread"),
)

# What a run that calls no agent has to grade. They are dropped when it finishes, having become its steps.
answers = _table_by_step(
    "stored_answers",
    Column("content", LeanDocument(StoredAnswer), nullable=False),
    Column("evidence", LeanDocument(TurnEvidence)),
)

utterances = _table_by_step("utterances", Column("content", Document(Utterance), nullable=False))

# The threads that a run has copied text from, so that erasing one of them reaches the copy.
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

jobs = JobTable(schema, ConversationId)
# A run has to finish, and its report to add up, so its rows are blanked and not deleted.
schema.spare(steps, answers, utterances, sources, jobs.table)
replies = replies_table(schema)
