"""What the upgrade makes of the counts of turns, and of versions whose model was deleted and added again."""

import json
import random
from collections import Counter, defaultdict
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from sqlalchemy import column, insert, inspect, select, table

from runjury_aggregator.labels.tables import judgements
from runjury_aggregator.rates import store
from runjury_aggregator.rates.domain import WIDTHS, TurnCounts, minute_of, start_of
from runjury_aggregator.rates.tables import check_counts, trends, turn_counts
from runjury_aggregator.tables import schema
from runjury_aggregator.thresholds.tables import histories
from runjury_aggregator.turns.tables import outcomes, passed_rules, turns
from runjury_base.ids import derived_id
from runjury_contracts.turns.outcomes import Outcome
from runjury_kit.database.columns import Moment
from runjury_kit.database.migrations import upgrade
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.service import schema_of
from runjury_registry.agents.tables import agent_versions, agents
from tests.services.aggregator.traffic import Aggregator, outcome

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


async def counted_today(folder):
    """The tables after two hours in which three versions take turns side by side, and then one alone."""
    chance = random.Random(21)
    async with aclosing(SqliteDatabase(folder / "today")) as db:
        await db.write(partial(upgrade, schema=schema))
        aggregator = Aggregator(db)
        events = []
        for minutes in range(0, 200, 2):
            for _ in range(3):
                version = 4 if minutes < 80 else chance.randint(1, 3)
                judged = outcome(chance.choice("pfu"), score=chance.choice([None, 0.25, 1]))
                time = aggregator.clock() - timedelta(minutes=minutes)
                turn = aggregator.turn(time=time, agent_version=version, error=chance.choice([None, "Down."])).data.turn
                rule = {"kind": "contains", "required": False, "position": 1, "mode": "observe"}
                passed = Outcome(id=derived_id("OUT", turn.id, "live", 1, 1), name="rule", status="passed", **rule)
                events.append(aggregator.graded(judged, passed, **turn.model_dump(exclude_defaults=True)))
        await aggregator.on_turns(events)
        return await db.read(rows_by_table)


def rows_by_table(connection):
    tables = (check_counts, turn_counts, trends, turns, outcomes, passed_rules, judgements, histories)
    return {one: connection.execute(select(one).order_by(*one.primary_key)).mappings().all() for one in tables}


def without_versions(rows, figures):
    sums = defaultdict(Counter)
    for row in rows:
        key = tuple((name, row[name]) for name in ("organization", "agent", "width", "start", "name") if name in row)
        sums[key].update({name: row[name] for name in figures})
    return {key: dict(counts) for key, counts in sums.items()}


@pytest.mark.parametrize("is_erased", [False, True])
async def test_each_version_has_the_counts_that_it_would_have_had_without_an_upgrade(tmp_path, is_erased):
    today = await counted_today(tmp_path)
    figures = {check_counts: ("passed", "failed", "undecided", "scored", "score_sum"), turn_counts: ("turns",)}
    assert today[passed_rules]

    def fill(connection):
        for one, rows in today.items():
            if one in figures:
                rows = [dict(key) | sums for key, sums in without_versions(rows, figures[one]).items()]
            elif one is turns and is_erased:
                rows = rows[::2]
            then = {found["name"] for found in inspect(connection).get_columns(one.name)}
            old = table(one.name, *(column(name, one.c[name].type) for name in then))
            connection.execute(insert(old), [{name: row[name] for name in then} for row in rows])

    after = await upgraded(tmp_path, "aggregator", "0016", fill, rows_by_table)

    for one, names in figures.items():
        assert without_versions(after[one], names) == without_versions(today[one], names)
    by_width = defaultdict(Counter)
    for row in after[check_counts]:
        by_width[row["width"]].update({(row["agent_version"], name): row[name] for name in figures[check_counts]})
    assert by_width[1] == by_width[60]
    if not is_erased:
        for one in (check_counts, turn_counts, judgements):
            assert after[one] == today[one]
    assert {row["highest_version"] for row in after[histories]} == {4}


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
