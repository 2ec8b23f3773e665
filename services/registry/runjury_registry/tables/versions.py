"""Models, agents and evaluations."""

from datetime import timedelta

from sqlalchemy import Column, Float, Index, Integer, Text

from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.agents.models import ModelView, PinnedModel
from runjury_contracts.evaluations.evaluations import SavedFrom, Scenario
from runjury_contracts.evaluations.test_sets import Case, TestSetSummary
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.domain.pending import Pending
from runjury_registry.tables.base import schema
from runjury_registry.tables.columns import SealedAddress, SealedDocument

CLOSED_DRAFT_RETENTION = timedelta(days=7)
"""How long a run can still reach the addresses of a draft that was edited, discarded or merged."""

models = schema.table(
    "models",
    Column("id", Name, primary_key=True),
    Column("identifier", Name, nullable=False),
    Column("content", SealedDocument(ModelView), nullable=False),
    Column("sealed_api_key", Text),
    Column("sealed_headers", Text),
    Index(None, "organization", "identifier", unique=True),
)

agents = schema.table(
    "agents",
    Column("id", Name, primary_key=True),
    Column("identifier", Name, nullable=False),
    Column("description", Text),
    # Null for an agent with only drafts, and for a deleted one, whose row stays so that no number is used twice.
    Column("version", Integer),
    Column("last_number", Integer, nullable=False),
    Index(None, "organization", "identifier", unique=True),
)

agent_versions = schema.table(
    "agent_versions",
    Column("agent_id", Name, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("content", SealedDocument(AgentContent), nullable=False),
    Column("pinned_model", Document(PinnedModel)),
    Column("endpoint_url", SealedAddress),
    Column("sealed_headers", Text),
    Column("created_at", Moment, nullable=False),
    # Null once the version is published.
    Column("pending", SealedDocument(Pending)),
    Column("closed_at", Moment),
)
schema.expire(agent_versions.c.closed_at, CLOSED_DRAFT_RETENTION)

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
    Column("scenarios", SealedDocument(list[Scenario]), nullable=False),
    Column("test_set", SealedDocument(TestSetSummary)),
    Column("case_ids", Document(list[str])),
    # Null once the version is published.
    Column("pending", SealedDocument(Pending)),
    Column("closed_at", Moment),
)
schema.expire(evaluation_versions.c.closed_at, CLOSED_DRAFT_RETENTION)

# A row for each conversation that a scenario came from, and for each wording that its messages have had.
saved_scenarios = schema.table(
    "saved_scenarios",
    Column("id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("scenario", Name, nullable=False),
    Column("messages_digest", Name, nullable=False),
    Column("saved_from", Document(SavedFrom), nullable=False),
    Column("thread_digest", Name, nullable=False, index=True),
    Column("user_digest", Name, index=True),
)

# Each is named by its content, so that a version shares with the one before it every case that did not change.
cases = schema.table(
    "cases",
    Column("evaluation_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    Column("named_model", Name),
    Column("content", SealedDocument(Case), nullable=False),
)

# The secret headers of tools and `http` checks. They belong to an address, in every version of their owner.
credentials = schema.table(
    "credentials",
    Column("owner", Name, primary_key=True),
    Column("url_digest", Name, primary_key=True),
    Column("evaluation_id", Name, index=True),
    Column("sealed_headers", Text, nullable=False),
)

# Digests of what the last suite put into a model, an agent or an evaluation. Anything else there came another way.
applied_parts = schema.table(
    "applied_parts",
    Column("owner", Name, primary_key=True),
    Column("evaluation_id", Name, index=True),
    Column("contents", Document(dict[str, str]), nullable=False),
)
