"""The alerting's first tables."""

from sqlalchemy import Column, PrimaryKeyConstraint, Text

from runjury_kit.migrations.first import (
    MOMENT,
    NAME,
    create_event_tables,
    create_index,
    create_jobs,
    create_replies,
    create_table,
)

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("alerting")
    create_jobs("alerting")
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
        PrimaryKeyConstraint("organization", "agent", "name"),
    )
    create_table(
        "alerting_deliveries",
        Column("id", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False),
        Column("content", Text, nullable=False),
    )
    create_index("alerting_deliveries", "created_at")
    create_index("alerting_deliveries", "organization", "id")
