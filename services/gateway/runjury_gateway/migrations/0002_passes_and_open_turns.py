"""The input that judges have passed, and the turns that wait for a caller's tools."""

from sqlalchemy import Boolean, Column, Integer, Text

from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    create_table(
        "gateway_passes",
        Column("digest", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False, index=True),
    )
    create_table(
        "gateway_open_turns",
        Column("id", NAME, primary_key=True),
        Column("digest", NAME, nullable=False, index=True),
        Column("first", NAME, nullable=False),
        Column("requests", Integer, nullable=False),
        Column("taken", Boolean, nullable=False),
        Column("thread", Text),
        Column("user_id", Text),
        Column("happened_at", MOMENT, nullable=False, index=True),
        Column("due_at", MOMENT, index=True),
        Column("held", Text),
    )
