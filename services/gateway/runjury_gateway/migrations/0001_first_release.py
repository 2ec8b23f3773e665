"""The gateway service's tables as the first release made them."""

from sqlalchemy import Column

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, required

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_common_tables("gateway")
    create_table(
        "gateway_refusals",
        Column("digest", NAME, primary_key=True),
        required("created_at", MOMENT, index=True),
    )
