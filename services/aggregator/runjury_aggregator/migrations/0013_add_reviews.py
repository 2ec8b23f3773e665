"""Add reviews."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import MOMENT, NAME

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "aggregator_draws",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("review", NAME, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("outcome", NAME, nullable=False),
        sa.Column("judge_passed", sa.Boolean(), nullable=False),
        sa.Column("mark", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("review", "position"),
    )
    op.create_table(
        "aggregator_reviews",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("id", NAME, nullable=False),
        sa.Column("agent", NAME, nullable=False),
        sa.Column("name", NAME, nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("since", MOMENT, nullable=False),
        sa.Column("until", MOMENT, nullable=False),
        sa.Column("agent_versions", sa.Text(), nullable=False),
        sa.Column("passed", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("left_out", sa.Integer(), nullable=False),
        sa.Column("drawn", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("aggregator_reviews", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("aggregator_reviews_by_organization_agent_id"), ["organization", "agent", "id"], unique=False
        )
