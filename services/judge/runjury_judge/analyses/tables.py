"""The tables of loss analysis. Erasure goes through them in this order, so it too locks an analysis's row first."""

from datetime import timedelta

from sqlalchemy import Boolean, Column, Index, Integer, Text, false

from runjury_base.usage import Usage
from runjury_contracts.runs.analyses import Member
from runjury_judge.analyses.domain.failures import AnalysisPlan, AnalysisTask
from runjury_judge.tables import schema
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index, subject_columns
from runjury_kit.jobs.queue import JobTable

# An analysis's row holds no conversation text.
analyses = schema.table(
    "analyses",
    Column("id", Name, primary_key=True),
    Column("run_id", Name, index=True),
    Column("evaluation_id", Name, index=True),
    Column("agent", Name, nullable=False),
    Column("plan", Document(AnalysisPlan), nullable=False),
    Column("may_download", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("cursor", Text),
    Column("gathered", Boolean, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("examined", Integer, nullable=False),
    Column("unclassified", Integer, nullable=False),
    # How many of the latest calls to a judge, in a row, got no usable answer.
    Column("misses", Integer, nullable=False),
    Column("grouped_by", Text),
    Column("embedding_model", Text),
    Column("notes", Document(list[str]), nullable=False),
    Column("judge_usage", Document(Usage), nullable=False),
    Column("embedding_usage", Document(Usage), nullable=False),
    Column("queued_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Column("draft", Boolean, nullable=False, server_default=false()),
    Column("run_key", Name),
    Index(None, "organization", "id"),
)

analysis_jobs = JobTable(schema, AnalysisTask, "analysis_jobs")

# A cluster has no row. Its name and count are read from its members, so they change when one is erased.
findings = schema.table(
    "findings",
    *subject_columns(),
    Column("analysis_id", Name, primary_key=True),
    Column("failure", Name, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("taxonomy", Text, nullable=False),
    Column("pattern", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("tool", Text),
    Column("by_rule", Boolean, nullable=False),
    Column("withheld", Boolean, nullable=False),
    # Of the question, if a judge answered it. A later analysis does not pay for the same one.
    Column("question", Name),
    # A cluster's id and a member's rank, both negated, since lists page from high to low.
    Column("cluster_order", Integer),
    Column("member_order", Integer),
    Column("member", Document(Member), nullable=False),
    Column("happened_at", Moment),
    sparse_index("happened_at", "organization", "happened_at"),
    sparse_index("question", "question"),
    sparse_index("cluster_order", "analysis_id", "cluster_order", "member_order"),
)
schema.retain(findings.c.happened_at)

analyses_due = schema.table(
    "analyses_due", Column("run_id", Name, primary_key=True), Column("created_at", Moment, nullable=False)
)
schema.expire(analyses_due.c.created_at, timedelta(days=30))
