"""The registry service's tables as the first release made them."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, Index, Integer, PrimaryKeyConstraint, Text

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_replies, create_table

revision = "0007"
down_revision = None


def upgrade() -> None:
    create_common_tables("registry")
    create_replies("registry")
    create_table(
        "registry_organizations",
        Column("settings", Text, nullable=False),
        Column("created_at", MOMENT, nullable=False),
        Column("parent", NAME, index=True),
        Column("ceiling", Text),
        Column("topics_made_at", MOMENT),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "registry_keys",
        Column("id", NAME, primary_key=True),
        Column("name", Text, nullable=False),
        Column("token_hash", NAME, nullable=False, index=True, unique=True),
        Column("scopes", Text, nullable=False),
        Column("built_in", Text),
        Column("created_at", MOMENT, nullable=False),
        Column("expires_at", MOMENT),
        Column("revoked_at", MOMENT),
        Column("agents", Text),
        Column("rate_limit", Integer),
        Column("monthly_limit", Text),
        Column("draws_on", Text),
        Index(None, "organization", "id"),
    )
    create_table(
        "registry_models",
        Column("id", NAME, primary_key=True),
        Column("identifier", NAME, nullable=False),
        Column("content", Text, nullable=False),
        Column("sealed_api_key", Text),
        Column("sealed_headers", Text),
        Index(None, "organization", "identifier", unique=True),
    )
    create_table(
        "registry_agents",
        Column("id", NAME, primary_key=True),
        Column("identifier", NAME, nullable=False),
        Column("description", Text),
        Column("version", Integer),
        Column("last_number", Integer, nullable=False),
        Index(None, "organization", "identifier", unique=True),
    )
    create_table(
        "registry_agent_versions",
        Column("agent_id", NAME, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("content", Text, nullable=False),
        Column("pinned_model", Text),
        Column("endpoint_url", Text),
        Column("sealed_headers", Text),
        Column("created_at", MOMENT, nullable=False),
        Column("pending", Text),
        Column("closed_at", MOMENT, index=True),
    )
    create_table(
        "registry_evaluations",
        Column("evaluation_id", NAME, primary_key=True),
        Column("identifier", NAME, nullable=False),
        Column("description", Text),
        Column("min_score", Float),
        Column("version", Integer, nullable=False),
        Column("run_as", NAME),
        Column("last_draft", Integer),
        Index(None, "organization", "identifier", unique=True),
    )
    create_table(
        "registry_evaluation_versions",
        Column("evaluation_id", NAME, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("agents", Text, nullable=False),
        Column("judge_model", NAME),
        Column("created_at", MOMENT, nullable=False),
        Column("scenarios", Text, nullable=False),
        Column("test_set", Text),
        Column("case_ids", Text),
        Column("pending", Text),
        Column("closed_at", MOMENT, index=True),
    )
    create_table(
        "registry_cases",
        Column("evaluation_id", NAME, primary_key=True),
        Column("id", NAME, primary_key=True),
        Column("named_model", NAME),
        Column("content", Text, nullable=False),
    )
    create_table(
        "registry_credentials",
        Column("owner", NAME, primary_key=True),
        Column("url_digest", NAME, primary_key=True),
        Column("evaluation_id", NAME, index=True),
        Column("sealed_headers", Text, nullable=False),
    )
    create_table(
        "registry_people",
        Column("id", NAME, primary_key=True),
        Column("email", NAME, nullable=False),
        Column("role", Text, nullable=False),
        Column("password_hash", Text),
        Column("subject", Text),
        Column("created_at", MOMENT, nullable=False),
        Column("signed_in_at", MOMENT),
        Index(None, "organization", "email", unique=True),
    )
    create_table(
        "registry_tokens",
        Column("id", NAME, primary_key=True),
        Column("person", NAME, nullable=False, index=True),
        Column("name", Text),
        Column("token_hash", NAME, nullable=False, index=True, unique=True),
        Column("created_at", MOMENT, nullable=False),
        Column("expires_at", MOMENT, index=True),
    )
    create_table(
        "registry_guesses",
        Column("account", NAME, primary_key=True),
        Column("tries", Integer, nullable=False),
        Column("since", MOMENT, nullable=False, index=True),
    )
    create_table(
        "registry_identity_providers",
        Column("provider", Text, nullable=False),
        Column("sealed_secret", Text),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "registry_allowances",
        Column("key", NAME, primary_key=True),
        Column("month", Date, primary_key=True),
        Column("holder", NAME, primary_key=True),
        Column("sequence", BigInteger, nullable=False),
        Column("used", Text, nullable=False),
        Column("granted", Text, nullable=False),
        Column("renewed_at", MOMENT, nullable=False, index=True),
    )
    create_table(
        "registry_saved_scenarios",
        Column("id", NAME, primary_key=True),
        Column("evaluation_id", NAME, nullable=False, index=True),
        Column("scenario", NAME, nullable=False),
        Column("messages_digest", NAME, nullable=False),
        Column("saved_from", Text, nullable=False),
        Column("thread_digest", NAME, nullable=False, index=True),
        Column("user_digest", NAME, index=True),
    )
    create_table(
        "registry_audit_entries",
        Column("id", NAME, primary_key=True),
        Column("time", MOMENT, nullable=False, index=True),
        Column("actor", NAME, nullable=False),
        Column("action", NAME, nullable=False),
        Column("draft", Boolean, nullable=False),
        Column("content", Text, nullable=False),
        Index(None, "organization", "time", "id"),
        Index(None, "organization", "actor", "time"),
    )
    create_table(
        "registry_erasures",
        Column("id", NAME, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("requested_by", NAME, nullable=False),
        Column("requested_at", MOMENT, nullable=False),
        Column("finished_at", MOMENT),
        Index(None, "organization", "id"),
    )
    create_table(
        "registry_erasure_parts",
        Column("erasure", NAME, primary_key=True),
        Column("order_id", NAME, primary_key=True),
        Column("service", NAME, primary_key=True),
        Column("done", Boolean, nullable=False),
    )
