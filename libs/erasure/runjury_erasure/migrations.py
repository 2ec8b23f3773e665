"""For a service's first migration. Released migrations use this, so never change what it makes."""

from sqlalchemy import Column

from runjury_kit.database.migrations.operations import MOMENT, NAME, create_index, create_table


def create_tombstones(service: str) -> None:
    name = f"{service}_tombstones"
    create_table(name, Column("digest", NAME, primary_key=True), Column("created_at", MOMENT, nullable=False))
    create_index(name, "created_at")
