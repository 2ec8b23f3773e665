"""The ingest's first tables."""

from runjury_kit.migrations.first import create_event_tables

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_event_tables("ingest")
