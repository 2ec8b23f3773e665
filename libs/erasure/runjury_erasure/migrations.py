"""For a service's first migration. Released migrations use this, so never change what it makes."""

from sqlalchemy import Column

from runjury_kit.database.migrations.operations import MOMENT, NAME, create_bus_tables, create_table, required


def create_common_tables(service: str) -> None:
    """The tables that every service has: the outbox, the dead letters and the tombstones."""
    create_bus_tables(service)
    created_at = required("created_at", MOMENT, index=True)
    create_table(f"{service}_tombstones", Column("digest", NAME, primary_key=True), created_at)
