"""Column types and tables that migrations share. Released migrations use these, so never change what they make."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, DateTime, Index, Integer, LargeBinary, Text, text
from sqlalchemy.schema import SchemaItem

NAME = Text().with_variant(Text(collation="C"), "postgresql")
MOMENT = DateTime(timezone=True)
SERIAL = BigInteger().with_variant(Integer(), "sqlite")


def create_table(name: str, *items: SchemaItem) -> None:
    op.create_table(name, Column("organization", NAME, nullable=False), *items)


def partial_index(*columns: str, filled: str) -> Index:
    """An index of the rows in which `filled` is not null."""
    condition = text(f"{filled} IS NOT NULL")
    return Index(None, *columns, postgresql_where=condition, sqlite_where=condition)


def create_table_with_subject(name: str, *items: SchemaItem) -> None:
    run = [Column("run_id", NAME), Column("evaluation_id", NAME)]
    indexes = [partial_index(column.name, filled=column.name) for column in run]
    create_table(name, *run, Column("thread", Text), Column("user_id", Text), *items, *indexes)


def create_bus_tables(service: str) -> None:
    create_table(
        f"{service}_outbox",
        Column("id", SERIAL, primary_key=True),
        Column("topic", Text, nullable=False),
        Column("key", Text, nullable=False),
        Column("size", Integer, nullable=False),
        Column("created_at", MOMENT, nullable=False),
        Column("payload", LargeBinary, nullable=False),
    )
    create_table(
        f"{service}_dead_letters",
        Column("id", NAME, primary_key=True),
        Column("topic", Text, nullable=False),
        Column("origin", Text, nullable=False),
        Column("reason", Text, nullable=False),
        Column("replay", Boolean, nullable=False),
        Column("created_at", MOMENT, nullable=False, index=True),
        Column("payload", LargeBinary, nullable=False),
    )


def create_jobs(name: str) -> None:
    create_table_with_subject(
        name,
        Column("id", NAME, primary_key=True),
        Column("lane", NAME, nullable=False),
        Column("lane_limit", Integer, nullable=False),
        Column("created_at", MOMENT, nullable=False),
        Column("ready_at", MOMENT),
        Column("finished_at", MOMENT, index=True),
        Column("token", Text),
        Column("failures", Integer, nullable=False),
        Column("payload", Text),
        partial_index("organization", "lane", "ready_at", "id", filled="ready_at"),
    )


def create_replies(service: str) -> None:
    create_table(
        f"{service}_replies",
        Column("id", NAME, primary_key=True),
        Column("fingerprint", Text, nullable=False),
        Column("evaluation_id", NAME, index=True),
        Column("created_at", MOMENT, nullable=False, index=True),
        Column("reply", Text, nullable=False),
    )
