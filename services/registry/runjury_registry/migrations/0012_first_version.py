"""Tells an agent from a deleted one of its identifier, and has a model serve the versions of a deleted one."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("registry_agents", sa.Column("first_version", sa.Integer(), nullable=False, server_default="1"))
    lowest = "SELECT min(version) FROM registry_agent_versions WHERE agent_id = registry_agents.id"
    op.execute(f"UPDATE registry_agents SET first_version = coalesce(({lowest}), last_number + 1)")
    _serve_versions_of_deleted_models(op.get_bind())


def _serve_versions_of_deleted_models(connection: sa.Connection) -> None:
    models = connection.execute(sa.text("SELECT organization, identifier, id FROM registry_models"))
    ids = {(row.organization, row.identifier): row.id for row in models}
    pinning = "SELECT organization, agent_id, version, pinned_model FROM registry_agent_versions"
    change = "UPDATE registry_agent_versions SET pinned_model = :model WHERE agent_id = :agent AND version = :version"
    for row in connection.execute(sa.text(f"{pinning} WHERE pinned_model IS NOT NULL")).all():
        model = json.loads(row.pinned_model)
        present = ids.get((row.organization, model["identifier"]))
        if present not in (None, model["id"]):
            served = json.dumps(model | {"id": present}, ensure_ascii=False)
            connection.execute(sa.text(change), {"model": served, "agent": row.agent_id, "version": row.version})
