"""The aggregator's first tables."""

from sqlalchemy import Column, Integer, Text

from runjury_kit.migrations.first import MOMENT, NAME, create_event_tables, create_index, create_table_with_subject

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("aggregator")
    create_table_with_subject(
        "aggregator_turns",
        Column("id", NAME, primary_key=True),
        Column("time", MOMENT, nullable=False),
        Column("origin", Text, nullable=False),
        Column("agent", NAME, nullable=False),
        Column("agent_version", Integer, nullable=False),
        Column("key", NAME, nullable=False),
        Column("content", Text, nullable=False),
    )
    create_index("aggregator_turns", "organization", "agent", "time", "id")
    create_index("aggregator_turns", "organization", "thread")
    create_index("aggregator_turns", "organization", "time", "id")
    create_table_with_subject(
        "aggregator_outcomes",
        Column("turn_id", NAME, primary_key=True),
        Column("id", NAME, primary_key=True),
        Column("content", Text, nullable=False),
    )
