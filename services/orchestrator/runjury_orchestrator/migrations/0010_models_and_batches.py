"""The model that was chosen for a run, and which runs were started together. Earlier runs have neither."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import NAME

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    with op.batch_alter_table("orchestrator_runs", schema=None) as batch_op:
        batch_op.add_column(sa.Column("model", NAME, nullable=True))
        batch_op.add_column(sa.Column("batch", NAME, nullable=True))
        batch_op.create_index(
            batch_op.f("orchestrator_runs_by_batch"),
            ["batch"],
            unique=False,
            sqlite_where=sa.text("batch IS NOT NULL"),
            postgresql_where=sa.text("batch IS NOT NULL"),
        )
