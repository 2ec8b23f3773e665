"""The registry service's tables as the first release made them."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, Index, Integer, PrimaryKeyConstraint, Text

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_replies, create_table, required

revision = "0007"
down_revision = None


def upgrade() -> None:
    create_common_tables("registry")
    create_replies("registry")
    create_table(
        "registry_organizations",
        required("settings", Text),
        required("created_at", MOMENT),
        Column("parent", NAME, index=True),
        Column("ceiling", Text),
        Column("topics_made_at", MOMENT),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "registry_keys",
        Column("id", NAME, primary_key=True),
        required("name", Text),
        required("token_hash", NAME, index=True, unique=True),
        required("scopes", Text),
        Column("built_in", Text),
        required("created_at", MOMENT),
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
        required("identifier", NAME),
        required("content", Text),
        Column("sealed_api_key", Text),
        Column("sealed_headers", Text),
        Index(None, "organization", "identifier", unique=True),
    )
    create_table(
        "registry_agents",
        Column("id", NAME, primary_key=True),
        required("identifier", NAME),
        Column("description", Text),
        Column("version", Integer),
        required("last_number", Integer),
        Index(None, "organization", "identifier", unique=True),
    )
    create_table(
        "registry_agent_versions",
        Column("agent_id", NAME, primary_key=True),
        Column("version", Integer, primary_key=True),
        required("content", Text),
        Column("pinned_model", Text),
        Column("endpoint_url", Text),
        Column("sealed_headers", Text),
        required("created_at", MOMENT),
        Column("pending", Text),
        Column("closed_at", MOMENT, index=True),
    )
    create_table(
        "registry_evaluations",
        Column("evaluation_id", NAME, primary_key=True),
        required("identifier", NAME),
        Column("description", Text),
        Column("min_score", Float),
        required("version", Integer),
        Column("run_as", NAME),
        Column("last_draft", Integer),
        Index(None, "organization", "identifier", unique=True),
    )
    create_table(
        "registry_evaluation_versions",
        Column("evaluation_id", NAME, primary_key=True),
        Column("version", Integer, primary_key=True),
        required("agents", Text),
        Column("judge_model", NAME),
        required("created_at", MOMENT),
        required("scenarios", Text),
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
        required("content", Text),
    )
    create_table(
        "registry_credentials",
        Column("owner", NAME, primary_key=True),
        Column("url_digest", NAME, primary_key=True),
        Column("evaluation_id", NAME, index=True),
        required("sealed_headers", Text),
    )
    create_table(
        "registry_people",
        Column("id", NAME, primary_key=True),
        required("email", NAME),
        required("role", Text),
        Column("password_hash", Text),
        Column("subject", Text),
        required("created_at", MOMENT),
        Column("signed_in_at", MOMENT),
        Index(None, "organization", "email", unique=True),
    )
    create_table(
        "registry_tokens",
        Column("id", NAME, primary_key=True),
        required("person", NAME, index=True),
        Column("name", Text),
        required("token_hash", NAME, index=True, unique=True),
        required("created_at", MOMENT),
        Column("expires_at", MOMENT, index=True),
    )
    create_table(
        "registry_guesses",
        Column("account", NAME, primary_key=True),
        required("tries", Integer),
        required("since", MOMENT, index=True),
    )
    create_table(
        "registry_identity_providers",
        required("provider", Text),
        Column("sealed_secret", Text),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "registry_allowances",
        Column("key", NAME, primary_key=True),
        Column("month", Date, primary_key=True),
        Column("holder", NAME, primary_key=True),
        required("sequence", BigInteger),
        required("used", Text),
        required("granted", Text),
        required("renewed_at", MOMENT, index=True),
    )
    create_table(
        "registry_saved_scenarios",
        Column("id", NAME, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("scenario", NAME),
        required("messages_digest", NAME),
        required("saved_from", Text),
        required("thread_digest", NAME, index=True),
        Column("user_digest", NAME, index=True),
    )
    create_table(
        "registry_audit_entries",
        Column("id", NAME, primary_key=True),
        required("time", MOMENT, index=True),
        required("actor", NAME),
        required("action", NAME),
        required("draft", Boolean),
        required("content", Text),
        Index(None, "organization", "time", "id"),
        Index(None, "organization", "actor", "time"),
    )
    create_table(
        "registry_erasures",
        Column("id", NAME, primary_key=True),
        required("kind", Text),
        required("requested_by", NAME),
        required("requested_at", MOMENT),
        Column("finished_at", MOMENT),
        Index(None, "organization", "id"),
    )
    create_table(
        "registry_erasure_parts",
        Column("erasure", NAME, primary_key=True),
        Column("order_id", NAME, primary_key=True),
        Column("service", NAME, primary_key=True),
        required("done", Boolean),
    )
