"""The entries that `audit.record` leaves in the outbox."""

import json
from types import SimpleNamespace

import pytest
from sqlalchemy import insert

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.audit import MOST_RESULTS
from runjury_contracts.access.callers import Caller
from runjury_kit import audit
from tests.libs.kit.sample import column, context_for, note, notes, schema

ANN = Caller(organization="acme", key="", person="PER-1", name="ann@example.test", scopes=[])


async def add_note(db, *, refuse=False, **entry):
    def add(connection):
        connection.execute(insert(notes), note("a"))
        audit.record(context_for(db), connection, ANN, "add_note", **entry)
        if refuse:
            raise Refused(409, "No.")

    await db.write(add)


async def events(db):
    return [json.loads(payload) for payload in await column(db, schema.outbox.c.payload)]


async def test_an_entry_says_who_did_what_in_which_service(db):
    await add_note(db, draft=True)
    [event] = await events(db)
    assert (event["source"], event["organization"]) == (schema.service, "acme")
    assert (
        event["data"].items() >= {"actor": "PER-1", "actor_name": ANN.name, "action": "add_note", "draft": True}.items()
    )


async def test_a_change_is_rolled_back_when_its_entry_cannot_be_written(db):
    await db.write(schema.outbox.drop)
    with pytest.raises(Unavailable):
        await add_note(db)
    assert await column(db, notes.c.id) == []


async def test_an_entry_is_rolled_back_with_its_change(db):
    with pytest.raises(Refused):
        await add_note(db, refuse=True)
    assert await events(db) == []


async def test_an_entry_names_things_but_no_thread_user_or_text(db):
    names = {"agent": "shop", "evaluation": "EVL-1f", "version": 3}
    await add_note(db, target={**names, "thread": "THR-1", "user": "u7", "title": "My words"}, details={"on": "a b"})
    [event] = await events(db)
    assert event["data"]["target"] == {**names, "version": "3", "on": "a b"}


async def test_an_entry_lists_what_changed_up_to_a_bound_and_counts_the_rest(db):
    agents = [SimpleNamespace(id=f"AGT-{n}", identifier="a", version=2) for n in range(MOST_RESULTS + 2)]
    await add_note(db, results=[audit.result("agent", agent) for agent in agents])
    [event] = await events(db)
    assert event["data"]["results"][0] == {"kind": "agent", "id": "AGT-0", "identifier": "a", "version": 2}
    assert (len(event["data"]["results"]), event["data"]["more_results"]) == (MOST_RESULTS, 2)
