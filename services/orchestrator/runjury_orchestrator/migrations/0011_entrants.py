"""A completed run's figures for a leaderboard. For an earlier run they are read from its steps."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    with op.batch_alter_table("orchestrator_casts", schema=None) as batch_op:
        batch_op.add_column(sa.Column("entrant", sa.Text(), nullable=True))
