"""What a gate needs of a run (replays, outages and scores), and the sealed secrets of private runs."""

from alembic import op
from sqlalchemy import Column, Float, Integer, Text

from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, required

revision = "0007"
down_revision = "0005"


def upgrade() -> None:
    for count in ("outages", "replay_count"):
        op.add_column("orchestrator_runs", required(count, Integer, server_default="0"))
    for score in ("strict_score", "best_score"):
        op.add_column("orchestrator_runs", Column(score, Float))
    create_table(
        "orchestrator_copies",
        Column("run_id", NAME, primary_key=True),
        required("evaluation_id", NAME, index=True),
        required("started_by", NAME),
        required("sealed", Text),
        required("kept_seconds", Float),
        Column("expires_at", MOMENT, index=True),
    )
