"""The input that judges have passed, and the turns that wait for a caller's tools."""

from sqlalchemy import Boolean, Column, Integer, Text

from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, required

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    create_table(
        "gateway_passes",
        Column("digest", NAME, primary_key=True),
        required("created_at", MOMENT, index=True),
    )
    create_table(
        "gateway_open_turns",
        Column("id", NAME, primary_key=True),
        required("digest", NAME, index=True),
        required("first", NAME),
        required("requests", Integer),
        required("taken", Boolean),
        Column("thread", Text),
        Column("user_id", Text),
        required("happened_at", MOMENT, index=True),
        Column("due_at", MOMENT, index=True),
        Column("held", Text),
    )
