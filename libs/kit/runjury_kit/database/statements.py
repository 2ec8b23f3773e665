"""The few statements that SQLite and PostgreSQL spell differently."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import ARRAY, Column, ColumnElement, Connection, Table, any_, func, literal, literal_column, select

from runjury_base.ids import digest
from runjury_kit.database.bulk import Row as Row
from runjury_kit.database.bulk import insert_rows

Item = TypeVar("Item")


def insert_new(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert the rows whose key is not there yet."""
    insert_rows(connection, table, _in_key_order(table, rows))


def inserted(connection: Connection, table: Table, rows: Sequence[Row]) -> set[tuple[Any, ...]]:
    """As `insert_new`, and return the primary keys of the rows that really went in."""
    return insert_rows(connection, table, _in_key_order(table, rows), telling=True)


def add_to(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Add each row's figures to those of the stored row with its key, or insert it. The keys are distinct."""
    if rows:
        connection.execute(_insert_or_add(connection.dialect.name, table), _in_key_order(table, rows))


def lock(connection: Connection, *name: str, shared: bool = False) -> None:
    """Hold a named lock until the transaction ends. SQLite's one writer already excludes everyone else."""
    if connection.dialect.name == "postgresql":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(take(int(digest(*name)[:15], 16))))


def change_mark(connection: Connection) -> object:
    """Differs from the one at a transaction's start once that has written a row, or on PostgreSQL locked one."""
    if connection.dialect.name == "postgresql":
        return connection.scalar(select(func.txid_current_if_assigned()))
    return connection.scalar(select(func.total_changes()))


def among(connection: Connection, column: Column[Any], values: Iterable[str | int]) -> ColumnElement[bool]:
    """As `IN`, for a batch of ids. They travel as one parameter, so there is no limit and little cost for each."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), ARRAY(column.type, dimensions=1)))
    return column.in_(select(literal_column("value")).select_from(func.json_each(json.dumps(list(values)))))


def chunks(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    """Pieces small enough for an `IN` list."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def dialect_insert(dialect: str, table: Table) -> Any:
    """An insert that can say what happens on a conflict."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


# Building this, and finding it in SQLAlchemy's cache, takes longer than running it on a small batch.
@cache
def _insert_or_add(dialect: str, table: Table) -> Any:
    statement = dialect_insert(dialect, table)
    sums = {column.name: column + statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=table.primary_key, set_=sums)


def _in_key_order(table: Table, rows: Sequence[Row]) -> list[Row]:
    # Two transactions that insert the same keys in the same order cannot deadlock.
    return sorted(rows, key=itemgetter(*table.primary_key.columns.keys()))
