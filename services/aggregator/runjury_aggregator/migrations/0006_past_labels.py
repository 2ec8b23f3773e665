"""What retention leaves of labelled judgements."""

from sqlalchemy import Boolean, Column, Float, Index, Text

from runjury_kit.database.migrations.operations import NAME, SERIAL, create_table, required

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    create_table(
        "aggregator_past_labels",
        Column("id", SERIAL, primary_key=True),
        Column("run_id", NAME),
        Column("evaluation_id", NAME),
        required("agent", NAME),
        required("draft", Boolean),
        required("name", NAME),
        required("kind", NAME),
        Column("judge_model", NAME),
        Column("judge_name", Text),
        required("should_pass", Boolean),
        required("status", Text),
        Column("score", Float),
        Index(None, "organization"),
    )
