"""Tables for feedback, and the column by which a turn is found from its trace."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import MOMENT, NAME

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "aggregator_feedback",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("turn_id", NAME, nullable=False),
        sa.Column("target", NAME, nullable=False),
        sa.Column("given_by", NAME, nullable=False),
        sa.Column("agents", sa.Text(), nullable=True),
        sa.Column("sees_drafts", sa.Boolean(), nullable=False),
        sa.Column("given_at", MOMENT, nullable=False),
        sa.Column("rating", sa.Text(), nullable=False),
        sa.Column("comment", sa.Text(), nullable=True),
        sa.Column("time", MOMENT, nullable=False),
        sa.Column("agent", NAME, nullable=False),
        sa.Column("agent_version", sa.Integer(), nullable=False),
        sa.Column("release", sa.Text(), nullable=True),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("draft", sa.Boolean(), nullable=False),
        sa.Column("run_id", NAME, nullable=True),
        sa.Column("evaluation_id", NAME, nullable=True),
        sa.Column("thread", sa.Text(), nullable=True),
        sa.Column("user_id", sa.Text(), nullable=True),
        sa.Column("happened_at", MOMENT, nullable=True),
        sa.PrimaryKeyConstraint("turn_id"),
    )
    with op.batch_alter_table("aggregator_feedback", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_evaluation_id"),
            ["evaluation_id"],
            unique=False,
            sqlite_where=sa.text("evaluation_id IS NOT NULL"),
            postgresql_where=sa.text("evaluation_id IS NOT NULL"),
        )
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_organization_agent_time_turn_id"),
            ["organization", "agent", "time", "turn_id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_organization_happened_at"), ["organization", "happened_at"], unique=False
        )
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_organization_rating_time_turn_id"),
            ["organization", "rating", "time", "turn_id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_organization_thread"), ["organization", "thread"], unique=False
        )
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_organization_user_id"),
            ["organization", "user_id"],
            unique=False,
            sqlite_where=sa.text("user_id IS NOT NULL"),
            postgresql_where=sa.text("user_id IS NOT NULL"),
        )
        batch_op.create_index(
            batch_op.f("aggregator_feedback_by_run_id"),
            ["run_id"],
            unique=False,
            sqlite_where=sa.text("run_id IS NOT NULL"),
            postgresql_where=sa.text("run_id IS NOT NULL"),
        )

    op.create_table(
        "aggregator_feedback_counts",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("agent", NAME, nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("start", MOMENT, nullable=False),
        sa.Column("agent_version", sa.Integer(), nullable=False),
        sa.Column("release", NAME, nullable=False),
        sa.Column("up", sa.BigInteger(), nullable=False),
        sa.Column("down", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("organization", "agent", "width", "start", "agent_version", "release"),
    )
    with op.batch_alter_table("aggregator_feedback_counts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("aggregator_feedback_counts_by_start"), ["start"], unique=False)

    op.create_table(
        "aggregator_waiting_feedback",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("target", NAME, nullable=False),
        sa.Column("given_by", NAME, nullable=False),
        sa.Column("agents", sa.Text(), nullable=True),
        sa.Column("sees_drafts", sa.Boolean(), nullable=False),
        sa.Column("given_at", MOMENT, nullable=False),
        sa.Column("rating", sa.Text(), nullable=False),
        sa.Column("comment", sa.Text(), nullable=True),
        sa.Column("thread", sa.Text(), nullable=True),
        sa.Column("user_id", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("target", "organization", "given_by"),
    )
    with op.batch_alter_table("aggregator_waiting_feedback", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("aggregator_waiting_feedback_by_given_at"), ["given_at"], unique=False)

    with op.batch_alter_table("aggregator_stored_turns", schema=None) as batch_op:
        batch_op.add_column(sa.Column("trace_hash", sa.BigInteger(), nullable=True))
        batch_op.create_index(
            batch_op.f("aggregator_stored_turns_by_trace_hash"),
            ["trace_hash"],
            unique=False,
            sqlite_where=sa.text("trace_hash IS NOT NULL"),
            postgresql_where=sa.text("trace_hash IS NOT NULL"),
        )
