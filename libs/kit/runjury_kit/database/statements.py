"""The few statements that SQLite and PostgreSQL spell differently."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, func, select

from runjury_contracts.ids import digest

Item = TypeVar("Item")
Row = Mapping[str, Any]


def insert_new(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert the rows whose key is not there yet."""
    if rows:
        connection.execute(_insert_or_skip(connection, table), _in_key_order(table, rows))


def inserted(connection: Connection, table: Table, rows: Sequence[Row]) -> set[tuple[Any, ...]]:
    """As `insert_new`, and return the primary keys of the rows that really went in."""
    if not rows:
        return set()
    statement = _insert_or_skip(connection, table).returning(*table.primary_key)
    return {tuple(key) for key in connection.execute(statement, _in_key_order(table, rows))}


def add_to(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Add each row's figures to those of the stored row with its key, or insert it. The keys are distinct."""
    if rows:
        statement = dialect_insert(connection, table)
        sums = {c.name: c + statement.excluded[c.name] for c in table.c if not c.primary_key}
        statement = statement.on_conflict_do_update(index_elements=table.primary_key, set_=sums)
        connection.execute(statement, _in_key_order(table, rows))


def lock(connection: Connection, *name: str, shared: bool = False) -> None:
    """Hold a named lock until the transaction ends. SQLite's one writer already excludes everyone else."""
    if connection.dialect.name == "postgresql":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(take(int(digest(*name)[:15], 16))))


def chunks(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    """Pieces small enough for an `IN` list."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def dialect_insert(connection: Connection, table: Table) -> Any:
    """An insert that can say what happens on a conflict."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)


def _insert_or_skip(connection: Connection, table: Table) -> Any:
    return dialect_insert(connection, table).on_conflict_do_nothing()


def _in_key_order(table: Table, rows: Sequence[Row]) -> list[Row]:
    # Two transactions that insert the same keys in the same order cannot deadlock.
    names = table.primary_key.columns.keys()
    return sorted(rows, key=lambda row: [row[name] for name in names])
