from sqlalchemy import Column, Index, Integer, Text

from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.agents.models import PinnedModel
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.drafts.domain import CLOSED_DRAFT_RETENTION, Pending
from runjury_registry.tables import SealedAddress, SealedDocument, schema

agents = schema.table(
    "agents",
    Column("id", Name, primary_key=True),
    Column("identifier", Name, nullable=False),
    Column("description", Text),
    # Null for an agent with only drafts, and for a deleted one, whose row stays so that no number is used twice.
    Column("version", Integer),
    # The numbers below it were those of a deleted agent with this identifier.
    Column("first_version", Integer, nullable=False, server_default="1"),
    Column("last_number", Integer, nullable=False),
    Index(None, "organization", "identifier", unique=True),
)

agent_versions = schema.table(
    "agent_versions",
    Column("agent_id", Name, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("content", SealedDocument(AgentContent), nullable=False, info={"sealed": "addresses"}),
    Column("pinned_model", Document(PinnedModel)),
    Column("endpoint_url", SealedAddress, info={"sealed": "addresses"}),
    Column("sealed_headers", Text),
    Column("created_at", Moment, nullable=False),
    # Null once the version is published.
    Column("pending", SealedDocument(Pending), info={"sealed": True}),
    Column("closed_at", Moment),
)
schema.expire(agent_versions.c.closed_at, CLOSED_DRAFT_RETENTION)
