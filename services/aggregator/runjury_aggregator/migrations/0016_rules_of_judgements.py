"""The rule of a judged check without a name. Earlier judgements have none, and go by their evaluation."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import NAME

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("aggregator_judgements", sa.Column("rule", sa.Text(), nullable=True))
    op.add_column("aggregator_judgements", sa.Column("rule_id", NAME, nullable=True))
    op.add_column("aggregator_past_labels", sa.Column("rule_id", NAME, nullable=True))
