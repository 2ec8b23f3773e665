"""The evaluator service's tables as the first release made them."""

from runjury_erasure.migrations import create_common_tables

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_common_tables("evaluator")
