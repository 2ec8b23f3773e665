"""The judge's tables."""

from sqlalchemy import Boolean, Column, PrimaryKeyConstraint, Text, false

from runjury_contracts.events.events import JudgementRequested
from runjury_contracts.runs.rubrics import WrittenRubrics
from runjury_judge.losses.tables import LossTables
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.jobs.queue import JobTable
from runjury_kit.schema import Schema, sparse_index
from runjury_kit.web.idempotency import replies_table

schema = Schema("judge")
jobs = JobTable(schema, JudgementRequested)
replies = replies_table(schema)
losses = LossTables(schema)

rubrics = schema.table(
    "rubrics",
    Column("evaluation_id", Name, nullable=False),
    Column("case_digest", Name, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("written", Document(WrittenRubrics), nullable=False),
    Column("draft", Boolean, nullable=False, server_default=false()),
    # These four only for a case that is unsaved or somebody's own. Its rubrics go with the turn that they are for.
    Column("run_id", Name),
    Column("thread", Text),
    Column("user_id", Text),
    Column("happened_at", Moment),
    sparse_index("happened_at", "organization", "happened_at"),
    sparse_index("run_id", "run_id"),
    PrimaryKeyConstraint("organization", "evaluation_id", "case_digest"),
)
schema.retain(rubrics.c.happened_at)
