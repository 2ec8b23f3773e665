"""The judge's first tables."""

from runjury_kit.migrations.first import create_event_tables, create_jobs

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("judge")
    create_jobs("judge")
