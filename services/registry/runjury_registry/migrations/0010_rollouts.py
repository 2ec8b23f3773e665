"""Rollouts."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import NAME

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "registry_rollouts",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("id", NAME, nullable=False),
        sa.Column("agent_id", NAME, nullable=False),
        sa.Column("splits", NAME, nullable=True),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("registry_rollouts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("registry_rollouts_by_agent_id_id"), ["agent_id", "id"], unique=False)
        batch_op.create_index(batch_op.f("registry_rollouts_by_splits"), ["splits"], unique=True)
