"""The alerting service's tables as the first release made them."""

from sqlalchemy import Column, Index, PrimaryKeyConstraint, Text

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_jobs, create_replies, create_table

revision = "0002"
down_revision = None


def upgrade() -> None:
    create_common_tables("alerting")
    create_jobs("alerting_jobs")
    create_replies("alerting")
    create_table(
        "alerting_destinations",
        Column("emails", Text, nullable=False),
        Column("slack_webhook", Text),
        Column("disabled_kinds", Text, nullable=False),
        PrimaryKeyConstraint("organization"),
    )
    create_table(
        "alerting_told",
        Column("agent", NAME, nullable=False),
        Column("name", NAME, nullable=False),
        Column("told_at", MOMENT),
        Column("listed_at", MOMENT, index=True),
        PrimaryKeyConstraint("organization", "agent", "name"),
    )
    create_table(
        "alerting_deliveries",
        Column("id", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False, index=True),
        Column("content", Text, nullable=False),
        Index(None, "organization", "id"),
    )
    create_table(
        "alerting_alerts",
        Column("id", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False, index=True),
        Column("kind", NAME, nullable=False),
        Column("agent", NAME),
        Column("content", Text, nullable=False),
        Index(None, "organization", "created_at", "id"),
    )
