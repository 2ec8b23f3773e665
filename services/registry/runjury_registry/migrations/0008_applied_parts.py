"""What the last suite put into each model, agent and evaluation."""

from alembic import op
from sqlalchemy import Column, Text

from runjury_kit.database.migrations.operations import NAME, create_table, required

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    create_table(
        "registry_applied_parts",
        Column("owner", NAME, primary_key=True),
        Column("evaluation_id", NAME, index=True),
        required("contents", Text),
    )
    # An empty record says that nobody knows where the item came from. One with no record was made on the server.
    for table, owner, evaluation in (
        ("models", "id", "NULL"),
        ("agents", "id", "NULL"),
        ("evaluations", "evaluation_id", "evaluation_id"),
    ):
        op.execute(
            "INSERT INTO registry_applied_parts (organization, owner, evaluation_id, contents) "
            f"SELECT organization, {owner}, {evaluation}, '{{}}' FROM registry_{table}"
        )
