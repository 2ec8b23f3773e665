"""Inserting many rows at once.

SQLAlchemy prepares the values of a batch row by row, which costs more than the database takes to store them. Here
they are prepared column by column, and the statement is the same whatever the batch holds.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import ARRAY, Connection, Dialect, Table, bindparam, column, func, select

Row = Mapping[str, Any]
Key = tuple[Any, ...]
_ROWS_A_STATEMENT = 100
"""SQLite keeps the statements that it has prepared, each as large as its values are many."""


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row], *, telling: bool = False) -> set[Key]:
    """Insert them in order, skipping those whose key is taken. If `telling`, return the keys of those that went in.

    All rows name the same columns.
    """
    if not rows:
        return set()
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    if connection.dialect.name == "postgresql":
        result = connection.execute(_from_arrays(table, tuple(columns), telling), _as_arrays(columns))
        return set(map(tuple, result.all())) if telling else set()
    count = _insert_values(connection, table, columns)
    if not telling:
        return set()
    if count == len(rows):
        return set(zip(*(columns[part.name] for part in table.primary_key), strict=True))
    # RETURNING would give up the interpreter's lock for each row. There is one writer, so the last rows are ours.
    return set(map(tuple, connection.execute(select(*table.primary_key).order_by(column("rowid").desc()).limit(count))))


def _as_arrays(columns: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    # A parameter may not have the name of a column that is inserted.
    return {f"all_{name}": values for name, values in columns.items()}


@cache
def _from_arrays(table: Table, names: tuple[str, ...], telling: bool) -> Any:
    from sqlalchemy.dialects.postgresql import insert

    arrays = (bindparam(f"all_{name}", type_=ARRAY(table.c[name].type, dimensions=1)) for name in names)
    statement = insert(table).from_select(names, select(*map(func.unnest, arrays))).on_conflict_do_nothing()
    return statement.returning(*table.primary_key) if telling else statement


def _insert_values(connection: Connection, table: Table, columns: Mapping[str, list[Any]]) -> int:
    """Returns how many rows went in."""
    names, width = tuple(columns), len(columns)
    converters = _converters(connection.dialect, table, names)
    stored = (map(convert, own) if convert else own for convert, own in zip(converters, columns.values(), strict=True))
    values = tuple(chain.from_iterable(zip(*stored, strict=True)))
    listed = ", ".join(map(connection.dialect.identifier_preparer.quote, names))
    count = 0
    for start in range(0, len(values), width * _ROWS_A_STATEMENT):
        some = values[start : start + width * _ROWS_A_STATEMENT]
        places = ", ".join([f"({', '.join('?' * width)})"] * (len(some) // width))
        statement = f"INSERT INTO {table.name} ({listed}) VALUES {places} ON CONFLICT DO NOTHING"
        count += connection.exec_driver_sql(statement, some).rowcount
    return count


@lru_cache(maxsize=256)
def _converters(dialect: Dialect, table: Table, names: tuple[str, ...]) -> list[Callable[[Any], Any] | None]:
    return [table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names]
