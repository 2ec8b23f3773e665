"""Gives the stored turns their release and the keys of their words and of their trace, a step at a time.

It uses today's code for the keys, since they must be those that today's search looks for.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from alembic import op
from sqlalchemy import Connection, Row, text

from runjury_aggregator.search.index import columns_of
from runjury_aggregator.search.words import keys_of_turn
from runjury_aggregator.turns.rows import content_of, trace_hash
from runjury_kit.database.migrations import Unfinished

revision = "0015"
down_revision = "0014"

_STEP_TURNS = 1000
_STEP_BYTES = 16 * 1024 * 1024
_LISTED = "aggregator_unindexed_turns AS listed LEFT JOIN aggregator_stored_turns AS turn ON turn.id = listed.id"


def upgrade() -> None:
    connection = op.get_bind()
    following = text(f"SELECT place, coalesce(size, 0) AS size FROM {_LISTED} ORDER BY place LIMIT :limit")
    sizes = connection.execute(following, {"limit": _STEP_TURNS + 1}).all()
    taken = max(1, sum(total <= _STEP_BYTES for total in accumulate(row.size for row in sizes[:_STEP_TURNS])))
    if sizes:
        _index(connection, {"first": sizes[0].place, "last": sizes[taken - 1].place})
    if taken < len(sizes):
        raise Unfinished("aggregator_unindexed_turns", taken)
    op.drop_table("aggregator_unindexed_turns")
    if sizes and connection.dialect.name == "postgresql":
        op.execute("ANALYZE aggregator_stored_turns")


def _index(connection: Connection, places: dict[str, int]) -> None:
    in_step = "BETWEEN :first AND :last"
    reading = text(f"SELECT turn.id, organization, agent, content FROM {_LISTED} WHERE place {in_step}")
    if rows := [row for row in connection.execute(reading, places) if row.id]:
        _fill(connection, rows)
    if connection.dialect.name == "sqlite":
        filled = f"SELECT rowid, words FROM aggregator_stored_turns WHERE rowid {in_step}"
        connection.execute(text(f"INSERT INTO aggregator_word_index (rowid, words) {filled}"), places)
    connection.execute(text(f"DELETE FROM aggregator_unindexed_turns WHERE place {in_step}"), places)


def _fill(connection: Connection, rows: Sequence[Row[Any]]) -> None:
    values = []
    for row in rows:
        turn = content_of(row)
        keys = keys_of_turn(row.organization, row.agent, turn.get("message"), turn.get("answer"))
        trace = trace_hash(turn["span"].split("-")[1]) if turn.get("span") else None
        values.append({"id": row.id, "trace": trace, "release": turn.get("release"), **columns_of(connection, keys)})
    words = ":words" if connection.dialect.name == "sqlite" else "CAST(CAST(:words AS text) AS integer[])"
    filled = f"words = {words}, common_words = :common_words, trace_hash = :trace, release = :release"
    connection.execute(text(f"UPDATE aggregator_stored_turns SET {filled} WHERE id = :id"), values)
