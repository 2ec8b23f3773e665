"""The gateway's first tables."""

from sqlalchemy import Column

from runjury_kit.migrations.first import MOMENT, NAME, create_event_tables, create_index, create_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("gateway")
    create_table(
        "gateway_refusals",
        Column("digest", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False),
    )
    create_index("gateway_refusals", "created_at")
