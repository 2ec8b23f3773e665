from sqlalchemy import Column, Float, Index, Integer, Text

from runjury_contracts.evaluations.evaluations import Scenario
from runjury_contracts.evaluations.test_sets import Case, TestSetSummary
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.drafts.domain import CLOSED_DRAFT_RETENTION, Pending
from runjury_registry.tables import SealedDocument, schema

evaluations = schema.table(
    "evaluations",
    Column("evaluation_id", Name, primary_key=True),
    Column("identifier", Name, nullable=False),
    Column("description", Text),
    Column("min_score", Float),
    Column("version", Integer, nullable=False),
    Column("run_as", Name),
    Column("last_draft", Integer),
    Index(None, "organization", "identifier", unique=True),
)

evaluation_versions = schema.table(
    "evaluation_versions",
    Column("evaluation_id", Name, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("agents", Document(list[str]), nullable=False),
    Column("judge_model", Name),
    Column("created_at", Moment, nullable=False),
    Column("scenarios", SealedDocument(list[Scenario]), nullable=False, info={"sealed": "addresses"}),
    Column("test_set", SealedDocument(TestSetSummary), info={"sealed": "addresses"}),
    Column("case_ids", Document(list[str])),
    # Null once the version is published.
    Column("pending", SealedDocument(Pending), info={"sealed": True}),
    Column("closed_at", Moment),
)
schema.expire(evaluation_versions.c.closed_at, CLOSED_DRAFT_RETENTION)

# Each is named by its content, so that a version shares with the one before it every case that did not change.
cases = schema.table(
    "cases",
    Column("evaluation_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    Column("named_model", Name),
    Column("content", SealedDocument(Case), nullable=False, info={"sealed": "addresses"}),
)
