"""The evaluator service's tables as the first release made them."""

from runjury_erasure.migrations import create_tombstones
from runjury_kit.database.migrations.operations import create_bus_tables

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_bus_tables("evaluator")
    create_tombstones("evaluator")
