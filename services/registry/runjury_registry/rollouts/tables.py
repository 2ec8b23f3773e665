from sqlalchemy import Column, Index

from runjury_contracts.live.rollouts import Rollout
from runjury_kit.database.columns import Document, Name
from runjury_registry.tables import schema

rollouts = schema.table(
    "rollouts",
    Column("id", Name, primary_key=True),
    Column("agent_id", Name, nullable=False),
    # The agent's id again while the rollout is under way, and then null. So an agent has one at most.
    Column("splits", Name),
    Column("content", Document(Rollout), nullable=False),
    Index(None, "agent_id", "id"),
    Index(None, "splits", unique=True),
)
