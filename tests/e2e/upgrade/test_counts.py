"""What the upgrade makes of the counts of turns, and of versions whose model was deleted and added again."""

import json
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from sqlalchemy import column, insert, select, table

from runjury_aggregator.rates import store
from runjury_aggregator.rates.domain import WIDTHS, TurnCounts, minute_of, start_of
from runjury_aggregator.turns.tables import turns
from runjury_kit.database.columns import Moment
from runjury_kit.database.migrations import upgrade
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.service import schema_of
from runjury_registry.agents.tables import agent_versions, agents

pytestmark = pytest.mark.long


def add(connection, name, **values):
    values["organization"] = "default"
    columns = [column(key, Moment if isinstance(value, datetime) else None) for key, value in values.items()]
    connection.execute(insert(table(name, *columns)).values(values))


async def upgraded(folder, service, before, fill, read):
    async with aclosing(SqliteDatabase(folder / "old")) as db:
        await db.write(partial(upgrade, schema=schema_of(service), revision=before))
        await db.write(fill)
        await db.write(partial(upgrade, schema=schema_of(service)))
        return await db.read(read)


async def test_the_turns_that_erred_before_the_upgrade_are_counted(tmp_path):
    now = datetime.now(UTC)
    time = now - timedelta(hours=2)

    def fill(connection):
        for width in WIDTHS:
            bucket = {"agent": "support", "width": width, "start": start_of(minute_of(time), width)}
            add(connection, "aggregator_turn_counts", **bucket, turns=2)
        for number, (origin, ending) in enumerate([("live", "erred"), ("live", None), ("try", "erred")]):
            fixed = {"thread_hash": 0, "size": 0, "pending": False, "draft": False, "key": "", "content": b""}
            own = {"id": str(number), "origin": origin, "ending": ending}
            add(connection, turns.name, **fixed, **own, time=time, agent="support", agent_version=3)

    def read(connection):
        asked = [(1, "24h"), (3, "30d"), (4, "30d")]
        return [store.turns_by_agent(connection, "default", {"support": n}, w, now)["support"] for n, w in asked]

    assert await upgraded(tmp_path, "aggregator", "0016", fill, read) == [TurnCounts(2, 1)] * 2 + [TurnCounts()]


async def test_a_model_that_was_added_again_serves_old_versions_and_an_agent_begins_at_its_lowest_one(tmp_path):
    def fill(connection):
        add(connection, "registry_models", id="MOD-2", identifier="main", content="{}")
        add(connection, agents.name, id="AGT-1", identifier="again", version=4, last_number=4)
        add(connection, agents.name, id="AGT-2", identifier="deleted", last_number=7)
        for version, model in ((3, "main"), (4, "gone")):
            pinned = json.dumps({"id": "MOD-1", "identifier": model, "name": "old"})
            row = {"agent_id": "AGT-1", "version": version, "pinned_model": pinned}
            add(connection, agent_versions.name, **row, content="{}", created_at=datetime.now(UTC))

    def read(connection):
        pinned = connection.scalars(select(agent_versions.c.pinned_model).order_by(agent_versions.c.version))
        firsts = select(agents.c.first_version).order_by(agents.c.id)
        return [(model.id, model.name) for model in pinned], list(connection.scalars(firsts))

    assert await upgraded(tmp_path, "registry", "0011", fill, read) == ([("MOD-2", "old"), ("MOD-1", "old")], [3, 8])
