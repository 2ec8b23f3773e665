"""The few statements that SQLite and PostgreSQL spell differently, and inserting many rows at once."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    Integer,
    Table,
    TableValuedAlias,
    Text,
    any_,
    bindparam,
    delete,
    func,
    literal,
    literal_column,
    select,
)

from runjury_base.ids import digest

Item = TypeVar("Item")
Row = Mapping[str, Any]
Key = tuple[Any, ...]
_ROWS_A_STATEMENT = 100
"""SQLite keeps the statements that it has prepared, each as large as its values are many."""


def insert_new(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert the rows whose key is not there yet."""
    insert_rows(connection, table, _in_key_order(table, rows))


def inserted(connection: Connection, table: Table, rows: Sequence[Row]) -> set[Key]:
    """As `insert_new`, and return the primary keys of the rows that really went in."""
    return insert_rows(connection, table, _in_key_order(table, rows), returning=True)


def add_to(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Add each row's figures to those of the stored row with its key, or insert it. The keys are distinct."""
    if not rows:
        return
    ordered = _in_key_order(table, rows)
    on_postgresql = connection.dialect.name == "postgresql"
    statement = _insert_or_add(connection.dialect.name, table)
    connection.execute(statement, _as_arrays(_by_column(ordered)) if on_postgresql else ordered)


def delete_emptied(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """After `add_to` with figures below zero: delete those of its rows whose whole numbers are now all zero."""
    if rows:
        keys = table.primary_key.columns
        counts = [column == 0 for column in table.c if not column.primary_key and isinstance(column.type, Integer)]
        statement = delete(table).where(*(key == bindparam(f"key_{key.name}") for key in keys), *counts)
        connection.execute(statement, [{f"key_{key.name}": row[key.name] for key in keys} for row in rows])


def lock(connection: Connection, *name: str, shared: bool = False) -> None:
    """Hold a named lock until the transaction ends. SQLite's one writer already excludes everyone else."""
    if connection.dialect.name == "postgresql":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(take(_lock_key(*name))))


def lock_each(connection: Connection, kind: str, names: Iterable[str]) -> None:
    """As `lock(connection, kind, name)` for each name, in one statement and in an order that cannot deadlock."""
    if connection.dialect.name == "postgresql":
        keys = literal(sorted({_lock_key(kind, name) for name in names}), ARRAY(BigInteger, dimensions=1))
        connection.execute(select(func.pg_advisory_xact_lock(func.unnest(keys).column_valued())))


def _lock_key(*name: str) -> int:
    return int(digest(*name)[:15], 16)


def change_mark(connection: Connection) -> object:
    """A value that changes once the transaction has written a row, or on PostgreSQL locked one."""
    if connection.dialect.name == "postgresql":
        return connection.scalar(select(func.txid_current_if_assigned()))
    return connection.scalar(select(func.total_changes()))


def among(connection: Connection, column: Column[Any], values: Iterable[str | int]) -> ColumnElement[bool]:
    """As `IN`, for a batch of ids. They travel as one parameter, so there is no limit and little cost for each."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), ARRAY(column.type, dimensions=1)))
    return column.in_(select(literal_column("value")).select_from(func.json_each(json.dumps(list(values)))))


def pairs(connection: Connection, texts: Mapping[str, str]) -> TableValuedAlias:
    """The mapping as a table of `key` and `value`, by which one statement gives each of many rows its own value."""
    if connection.dialect.name == "postgresql":
        arrays = (literal(list(part), ARRAY(Text, dimensions=1)) for part in (texts, texts.values()))
        return func.unnest(*arrays).table_valued("key", "value").render_derived()
    return func.json_each(json.dumps(texts)).table_valued("key", "value")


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
    names = tuple(table.c.keys())
    statement = _from_arrays(table, names) if dialect == "postgresql" else dialect_insert(dialect, table)
    sums = {column.name: column + statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=table.primary_key, set_=sums)


def _in_key_order(table: Table, rows: Sequence[Row]) -> list[Row]:
    # Two transactions that insert the same keys in the same order cannot deadlock.
    return sorted(rows, key=itemgetter(*table.primary_key.columns.keys()))


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row], *, returning: bool = False) -> set[Key]:
    """Insert rows with the same columns in order, skipping taken keys. If `returning`, give the keys that went in.

    SQLAlchemy prepares the values of a batch row by row, which costs more than the database takes to store them. Here
    they are prepared column by column, and the statement is the same whatever the batch holds.
    """
    if not rows:
        return set()
    columns = _by_column(rows)
    if connection.dialect.name == "postgresql":
        result = connection.execute(_new_from_arrays(table, tuple(columns), returning), _as_arrays(columns))
        return set(map(tuple, result.all())) if returning else set()
    count = _insert_values(connection, table, columns)
    if not returning:
        return set()
    if count == len(rows):
        return set(zip(*(columns[part.name] for part in table.primary_key), strict=True))
    # RETURNING would give up the interpreter's lock for each row. There is one writer, so the last rows are ours.
    return set(
        map(tuple, connection.execute(select(*table.primary_key).order_by(literal_column("rowid").desc()).limit(count)))
    )


def _by_column(rows: Sequence[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]}


def _as_arrays(columns: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """The parameters of `_from_arrays`. None may have the name of a column that is inserted."""
    return {f"all_{name}": values for name, values in columns.items()}


def _from_arrays(table: Table, names: tuple[str, ...]) -> Any:
    return dialect_insert("postgresql", table).from_select(names, select(*(_cells(table.c[name]) for name in names)))


def _cells(column: Column[Any]) -> ColumnElement[Any]:
    """An array cannot hold arrays of different lengths, so a column that is one says that it is `given_as_text`."""
    as_text = column.info.get("given_as_text")
    cells = func.unnest(bindparam(f"all_{column.name}", type_=ARRAY(Text if as_text else column.type, dimensions=1)))
    return cells.cast(column.type) if as_text else cells


@cache
def _new_from_arrays(table: Table, names: tuple[str, ...], returning: bool) -> Any:
    statement = _from_arrays(table, names).on_conflict_do_nothing()
    return statement.returning(*table.primary_key) if returning else statement


def _insert_values(connection: Connection, table: Table, columns: Mapping[str, list[Any]]) -> int:
    """Returns how many rows went in."""
    names = tuple(columns)
    width = len(columns)
    converters = _converters(connection.dialect, table, names)
    stored = map(_converted, converters, columns.values())
    values = tuple(chain.from_iterable(zip(*stored, strict=True)))
    listed = ", ".join(map(connection.dialect.identifier_preparer.quote, names))
    count = 0
    for start in range(0, len(values), width * _ROWS_A_STATEMENT):
        some = values[start : start + width * _ROWS_A_STATEMENT]
        places = ", ".join([f"({', '.join('?' * width)})"] * (len(some) // width))
        statement = f"INSERT INTO {table.name} ({listed}) VALUES {places} ON CONFLICT DO NOTHING"
        count += connection.exec_driver_sql(statement, some).rowcount
    return count


def _converted(convert: Callable[[Any], Any] | None, values: list[Any]) -> Iterable[Any]:
    """The rows of a batch often share a value, such as their time, which is then converted once."""
    if convert is None:
        return values
    if all(value is values[0] for value in values):
        return [convert(values[0])] * len(values)
    return map(convert, values)


@lru_cache(maxsize=256)
def _converters(dialect: Dialect, table: Table, names: tuple[str, ...]) -> list[Callable[[Any], Any] | None]:
    return [table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names]
