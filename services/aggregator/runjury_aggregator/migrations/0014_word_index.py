"""The columns and the index by which turns are found, and a list of the turns that the next revision has to index."""

from alembic import op
from sqlalchemy import ARRAY, BigInteger, Column, Integer, Text

from runjury_kit.database.migrations.operations import NAME, SERIAL, required

revision = "0014"
down_revision = "0013"

_LAST_INDEXED = "(SELECT coalesce(max(id), 0) FROM aggregator_word_index_docsize)"
_ON_SQLITE = [
    "CREATE VIRTUAL TABLE aggregator_word_index USING fts5(words, content='', detail=none, tokenize=ascii)",
    "CREATE TABLE aggregator_word_index_upkeep (deleted INTEGER NOT NULL, merges INTEGER NOT NULL)",
    "INSERT INTO aggregator_word_index_upkeep VALUES (0, 0)",
    "CREATE TRIGGER aggregator_words_come AFTER INSERT ON aggregator_stored_turns WHEN new.rowid % 500 = 0 BEGIN "
    "INSERT INTO aggregator_word_index (rowid, words) "
    f"SELECT rowid, words FROM aggregator_stored_turns WHERE rowid > {_LAST_INDEXED} ORDER BY rowid LIMIT 1000; END",
    "CREATE TRIGGER aggregator_words_go AFTER DELETE ON aggregator_stored_turns "
    f"WHEN old.rowid <= {_LAST_INDEXED} BEGIN "
    "INSERT INTO aggregator_word_index (aggregator_word_index, rowid, words) VALUES ('delete', old.rowid, old.words); "
    "UPDATE aggregator_word_index_upkeep SET deleted = deleted + 1; END",
    "INSERT INTO aggregator_unindexed_turns SELECT rowid, id FROM aggregator_stored_turns ORDER BY rowid",
]
_ON_POSTGRESQL = [
    "CREATE INDEX aggregator_word_index ON aggregator_stored_turns USING gin (words) "
    "WITH (gin_pending_list_limit = 1024)",
    "INSERT INTO aggregator_unindexed_turns SELECT row_number() OVER (ORDER BY time), id FROM aggregator_stored_turns",
]


def upgrade() -> None:
    connection = op.get_bind()
    op.add_column("aggregator_stored_turns", Column("common_words", BigInteger))
    op.add_column("aggregator_stored_turns", Column("words", Text().with_variant(ARRAY(Integer), "postgresql")))
    op.create_table("aggregator_unindexed_turns", Column("place", SERIAL, primary_key=True), required("id", NAME))
    for statement in _ON_SQLITE if connection.dialect.name == "sqlite" else _ON_POSTGRESQL:
        connection.exec_driver_sql(statement)
