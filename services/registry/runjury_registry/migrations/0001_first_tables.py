"""The registry's first tables."""

from sqlalchemy import Column, Float, Integer, PrimaryKeyConstraint, Text

from runjury_kit.migrations.first import MOMENT, NAME, create_event_tables, create_index, create_replies, create_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("registry")
    create_replies("registry")
    create_table(
        "registry_organizations",
        Column("settings", Text, nullable=False),
        Column("created_at", MOMENT, nullable=False),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "registry_keys",
        Column("id", NAME, primary_key=True),
        Column("name", Text, nullable=False),
        Column("token_hash", NAME, nullable=False),
        Column("scopes", Text, nullable=False),
        Column("built_in", Text),
        Column("created_at", MOMENT, nullable=False),
        Column("expires_at", MOMENT),
        Column("revoked_at", MOMENT),
    )
    create_index("registry_keys", "organization", "id")
    create_index("registry_keys", "token_hash", unique=True)
    create_table(
        "registry_models",
        Column("id", NAME, primary_key=True),
        Column("identifier", NAME, nullable=False),
        Column("content", Text, nullable=False),
        Column("sealed_api_key", Text),
        Column("sealed_headers", Text),
    )
    create_index("registry_models", "organization", "identifier", unique=True)
    create_table(
        "registry_agents",
        Column("id", NAME, primary_key=True),
        Column("identifier", NAME, nullable=False),
        Column("description", Text),
        Column("version", Integer),
        Column("last_number", Integer, nullable=False),
    )
    create_index("registry_agents", "organization", "identifier", unique=True)
    create_table(
        "registry_agent_versions",
        Column("agent_id", NAME, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("content", Text, nullable=False),
        Column("pinned_model", Text),
        Column("endpoint_url", Text),
        Column("sealed_headers", Text),
        Column("created_at", MOMENT, nullable=False),
    )
    create_table(
        "registry_evaluations",
        Column("evaluation_id", NAME, primary_key=True),
        Column("identifier", NAME, nullable=False),
        Column("description", Text),
        Column("min_score", Float),
        Column("version", Integer, nullable=False),
    )
    create_index("registry_evaluations", "organization", "identifier", unique=True)
    create_table(
        "registry_evaluation_versions",
        Column("evaluation_id", NAME, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("agents", Text, nullable=False),
        Column("judge_model", NAME),
        Column("created_at", MOMENT, nullable=False),
        Column("scenarios", Text, nullable=False),
    )
