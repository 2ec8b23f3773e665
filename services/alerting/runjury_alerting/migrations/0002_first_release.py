"""The alerting service's tables as the first release made them."""

from sqlalchemy import Column, Index, PrimaryKeyConstraint, Text

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_jobs, create_replies, create_table, required

revision = "0002"
down_revision = None


def upgrade() -> None:
    create_common_tables("alerting")
    create_jobs("alerting_jobs")
    create_replies("alerting")
    create_table(
        "alerting_destinations",
        required("emails", Text),
        Column("slack_webhook", Text),
        required("disabled_kinds", Text),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "alerting_told",
        required("agent", NAME),
        required("name", NAME),
        Column("told_at", MOMENT),
        Column("listed_at", MOMENT, index=True),
        PrimaryKeyConstraint("organization", "agent", "name"),
    )
    create_table(
        "alerting_deliveries",
        Column("id", NAME, primary_key=True),
        required("created_at", MOMENT, index=True),
        required("content", Text),
        Index(None, "organization", "id"),
    )
    create_table(
        "alerting_alerts",
        Column("id", NAME, primary_key=True),
        required("created_at", MOMENT, index=True),
        required("kind", NAME),
        Column("agent", NAME),
        required("content", Text),
        Index(None, "organization", "created_at", "id"),
    )
