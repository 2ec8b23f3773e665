"""Audit words and removed people."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import NAME

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "registry_removed_people",
        sa.Column("organization", NAME, nullable=False),
        sa.Column("digest", NAME, nullable=False),
        sa.PrimaryKeyConstraint("organization", "digest"),
    )
    with op.batch_alter_table("registry_audit_entries", schema=None) as batch_op:
        batch_op.add_column(sa.Column("summary", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("words", sa.Text(), nullable=True))

    with op.batch_alter_table("registry_erasures", schema=None) as batch_op:
        batch_op.add_column(sa.Column("turns_found", sa.Text(), nullable=True))

    with op.batch_alter_table("registry_tokens", schema=None) as batch_op:
        batch_op.add_column(sa.Column("device", sa.Text(), nullable=True))
