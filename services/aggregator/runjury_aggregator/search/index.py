"""A turn's keys in SQL: an array under a GIN index on PostgreSQL, and hexadecimal words under FTS5 on SQLite."""

import struct
from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    FromClause,
    FunctionElement,
    Integer,
    literal,
    select,
    text,
    true,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from runjury_aggregator.search.tables import INDEX_WAITING, LAST_INDEXED
from runjury_aggregator.search.words import Keys
from runjury_aggregator.turns.tables import turns
from runjury_kit.database import Database
from runjury_kit.database.statements import change_mark

MOST_MERGES = 200
"""SQLite 3.40 adds two levels to the index with each full merge, and cannot read one with over 2,000 of them."""
_PAGES_A_STEP = 200
_MOST_KEYS = 32


def columns_of(connection: Connection, keys: Keys) -> dict[str, Any]:
    return {"words": cell_of(connection, keys.indexed), "common_words": keys.common}


def has_keys(turn: FromClause, keys: Keys) -> list[ColumnElement[bool]]:
    """Conditions that read the row itself. A long search is held to some of its keys, and later to its text."""
    common = [turn.c.common_words.bitwise_and(keys.common) == keys.common] if keys.common else []
    return [*common, *(_HasKey(turn.c.words, key) for key in keys.indexed[:_MOST_KEYS])]


def cell_of(connection: Connection, keys: Sequence[int]) -> str:
    """The value of the column `words`, as text."""
    if connection.dialect.name == "postgresql":
        return f"{{{to_json(_signed(keys))[1:-1].decode()}}}"
    return struct.pack(f">{len(keys)}I", *keys).hex(" ", 4)


def _signed(keys: Sequence[int]) -> tuple[int, ...]:
    return struct.unpack(f"{len(keys)}i", struct.pack(f"{len(keys)}I", *keys))


class _HasKey(FunctionElement[bool]):
    """Reads the row's own `words`. Neither database searches the index for it."""

    inherit_cache = True

    def __init__(self, words: ColumnElement[Any], key: int) -> None:
        super().__init__(words, literal(_signed([key])[0], Integer))


@compiles(_HasKey)
def _spell_has_key(element: _HasKey, compiler: SQLCompiler, **options: Any) -> str:
    words, key = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"instr({words}, printf('%08x', {key} & 0xffffffff))"
    return f"({key} = ANY({words}))"


def by_index(connection: Connection, keys: Sequence[int]) -> ColumnElement[bool]:
    """Leads to the turns that have the keys. On SQLite it also gives those that wait to be indexed."""
    if not keys:
        return true()
    if connection.dialect.name == "postgresql":
        return turns.c.words.bool_op("@>")(literal(list(_signed(keys)), ARRAY(Integer, dimensions=1)))
    indexed = "SELECT rowid FROM aggregator_word_index WHERE aggregator_word_index MATCH :keys"
    waiting = f"SELECT rowid FROM {turns.name} WHERE rowid > {LAST_INDEXED}"
    return text(f"{turns.name}.rowid IN ({indexed} UNION ALL {waiting})").bindparams(keys=cell_of(connection, keys))  # type: ignore[return-value]


def has_unknown_keys(keys: Sequence[int]) -> ColumnElement[bool]:
    """As `by_index` on PostgreSQL, but its planner cannot see how common the keys are."""
    given = literal(list(_signed(keys)), ARRAY(Integer, dimensions=1))
    return turns.c.words.bool_op("@>")(select(given).scalar_subquery())


async def purge(db: Database) -> None:
    """Rids SQLite's index of the keys of deleted turns, which FTS5 only marks. Each step is a short transaction."""
    deleted, merges = await db.read(_upkeep)
    if not deleted:
        return
    if merges < MOST_MERGES:
        # A negative number begins a merge of the whole index, and a positive one goes on with it.
        await db.write(partial(_merge, pages=-_PAGES_A_STEP, counted=1))
        while await db.write(partial(_merge, pages=_PAGES_A_STEP, counted=0)):
            pass
    else:
        await db.write(_empty)
    while await db.write(lambda connection: connection.exec_driver_sql(INDEX_WAITING).rowcount):
        pass
    done = text("UPDATE aggregator_word_index_upkeep SET deleted = deleted - :deleted")
    await db.write(lambda connection: connection.execute(done, {"deleted": deleted}))


def _upkeep(connection: Connection) -> tuple[int, int]:
    if connection.dialect.name == "postgresql":
        return 0, 0
    row = connection.exec_driver_sql("SELECT deleted, merges FROM aggregator_word_index_upkeep").one()
    return row.deleted, row.merges


def _merge(connection: Connection, pages: int, counted: int) -> bool:
    """Says whether there was anything to do, for which SQLite counts two changes or more."""
    connection.exec_driver_sql("UPDATE aggregator_word_index_upkeep SET merges = merges + ?", (counted,))
    before: Any = change_mark(connection)
    merging = "INSERT INTO aggregator_word_index (aggregator_word_index, rank) VALUES ('merge', ?)"
    connection.exec_driver_sql(merging, (pages,))
    return change_mark(connection) not in (before, before + 1)


def _empty(connection: Connection) -> None:
    """All turns then wait to be indexed, so a search is slower for a while, and still right."""
    connection.exec_driver_sql("INSERT INTO aggregator_word_index (aggregator_word_index) VALUES ('delete-all')")
    connection.exec_driver_sql("UPDATE aggregator_word_index_upkeep SET merges = 0")
