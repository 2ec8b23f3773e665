"""What retention leaves of labelled judgements."""

from sqlalchemy import Boolean, Column, Float, Index, Text

from runjury_kit.database.migrations.operations import NAME, SERIAL, create_table

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    create_table(
        "aggregator_past_labels",
        Column("id", SERIAL, primary_key=True),
        Column("run_id", NAME),
        Column("evaluation_id", NAME),
        Column("agent", NAME, nullable=False),
        Column("draft", Boolean, nullable=False),
        Column("name", NAME, nullable=False),
        Column("kind", NAME, nullable=False),
        Column("judge_model", NAME),
        Column("judge_name", Text),
        Column("should_pass", Boolean, nullable=False),
        Column("status", Text, nullable=False),
        Column("score", Float),
        Index(None, "organization"),
    )
