"""A verdict selects turns by release and rollout. Stored ones get their release in 0015, which reads them all."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import NAME

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    with op.batch_alter_table("aggregator_stored_turns", schema=None) as batch_op:
        batch_op.add_column(sa.Column("release", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("rollout", NAME, nullable=True))
        batch_op.create_index(
            batch_op.f("aggregator_stored_turns_by_rollout_time"),
            ["rollout", "time"],
            unique=False,
            sqlite_where=sa.text("rollout IS NOT NULL"),
            postgresql_where=sa.text("rollout IS NOT NULL"),
        )
