from sqlalchemy import Boolean, Column, PrimaryKeyConstraint, Text, false

from runjury_contracts.runs.rubrics import WrittenRubrics
from runjury_judge.tables import schema
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index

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
