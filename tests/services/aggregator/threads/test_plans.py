"""How SQLite goes about finding threads, which is the same at any size."""

from itertools import product

import pytest
from sqlalchemy import event

from runjury_aggregator.threads import store
from runjury_aggregator.turns.selection import TurnSelection
from runjury_kit.database.pagination import Paging


async def test_no_mix_of_filters_sorts_all_turns_to_list_a_page_of_threads(aggregator):
    choices = {
        "agent": [None, "support"],
        "check": [None, "polite"],
        "status": [None, "passed", "failed", "refused"],
        "origins": [None, ["live", "published"]],
        "since": [None, aggregator.clock()],
        "until": [None, aggregator.clock()],
        "key": [None, "KEY-1"],
    }

    def plans(connection):
        sent = []
        listener = (connection, "before_cursor_execute", lambda _c, _cursor, *call: sent.append(call[:2]))
        event.listen(*listener)
        for values in product(*choices.values()):
            chosen = dict(zip(choices, values, strict=True))
            store.page(connection, TurnSelection(aggregator.organization, **chosen), Paging())
        event.remove(*listener)
        return [str(connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values).all()) for sql, values in sent]

    if await aggregator.db.read(lambda connection: connection.dialect.name) != "sqlite":
        pytest.skip("PostgreSQL's plan depends on the rows that are there.")
    assert [plan for plan in await aggregator.db.read(plans) if "TEMP B-TREE" in plan or "SCAN" in plan] == []
