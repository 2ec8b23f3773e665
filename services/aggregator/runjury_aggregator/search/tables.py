"""The inverted index over the turns' `words`, which SQLAlchemy cannot declare. The database itself keeps it current.

Both databases let new turns gather, and index them in bulk. A search reads those that wait as well.
"""

from sqlalchemy import DDL, event

from runjury_aggregator.turns.tables import turns

LAST_INDEXED = "(SELECT coalesce(max(id), 0) FROM aggregator_word_index_docsize)"
"""On SQLite, the turns up to this `rowid` are in the index, and the others wait."""
INDEX_WAITING = (
    "INSERT INTO aggregator_word_index (rowid, words) "
    f"SELECT rowid, words FROM aggregator_stored_turns WHERE rowid > {LAST_INDEXED} ORDER BY rowid LIMIT 1000"
)
_STATEMENTS = {
    "postgresql": [
        "CREATE INDEX aggregator_word_index ON %(fullname)s USING gin (words) WITH (gin_pending_list_limit = 1024)"
    ],
    "sqlite": [
        "CREATE VIRTUAL TABLE aggregator_word_index USING fts5(words, content='', detail=none, tokenize=ascii)",
        # How many deleted turns the index still has keys of, and how often it was merged since it was built.
        "CREATE TABLE aggregator_word_index_upkeep (deleted INTEGER NOT NULL, merges INTEGER NOT NULL)",
        "INSERT INTO aggregator_word_index_upkeep VALUES (0, 0)",
        "CREATE TRIGGER aggregator_words_come AFTER INSERT ON aggregator_stored_turns "
        f"WHEN new.rowid %% 500 = 0 BEGIN {INDEX_WAITING}; END",
        "CREATE TRIGGER aggregator_words_go AFTER DELETE ON aggregator_stored_turns "
        f"WHEN old.rowid <= {LAST_INDEXED} BEGIN "
        "INSERT INTO aggregator_word_index (aggregator_word_index, rowid, words) "
        "VALUES ('delete', old.rowid, old.words); "
        "UPDATE aggregator_word_index_upkeep SET deleted = deleted + 1; END",
    ],
}

for _dialect, _statements in _STATEMENTS.items():
    for _statement in _statements:
        event.listen(turns, "after_create", DDL(_statement).execute_if(dialect=_dialect))  # type: ignore[no-untyped-call]
