"""A route that knows nothing of the audit log, and the entries that its transactions leave in the outbox."""

import asyncio
import json
from contextlib import suppress

import pytest
from fastapi import FastAPI
from sqlalchemy import delete, insert, text

from runjury_base.problems import Refused
from runjury_contracts.access.audit import MOST_RESULTS
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.suites import Applied, AppliedItem
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.peers import Peer
from runjury_kit.transport import AppTransport
from runjury_kit.web import audit
from runjury_kit.web.errors import ProblemMiddleware
from runjury_kit.web.routing import public_router
from tests.libs.kit.conftest import postgres_only
from tests.libs.kit.sample import column, context_for, note, notes, schema

ANN = Caller(organization="acme", key="", person="PER-1", name="ann@example.test", scopes=[])


def adding(note_id, result=None):
    def add(connection):
        connection.execute(insert(notes), note(note_id))
        return result

    return add


async def serve(db, endpoint, route="/notes", path="/notes", caller=ANN):
    """The status of a POST to the endpoint."""
    app, router, context = FastAPI(), public_router("Notes"), context_for(db)
    router.post(route)(endpoint)
    app.router.routes += router.routes
    app.add_middleware(ProblemMiddleware)
    app.state.schema, app.state.context = schema, context
    peer = Peer("sample", AppTransport(lambda: app), context.keyring)
    return (await peer.forward(caller, "POST", f"/v1{path}", {}, b"")).status


async def entries(db):
    return [json.loads(payload)["data"] for payload in await column(db, schema.outbox.c.payload)]


async def test_a_request_has_one_entry_which_is_durable_as_soon_as_its_first_change(db):
    seen = []

    async def add_notes():
        await db.write(lambda connection: connection.execute(delete(notes)))
        for name in "ab":
            seen.append(len(await entries(db)))
            await db.write(adding(name))

    assert await serve(db, add_notes) == 200
    [entry] = await entries(db)
    assert seen == [0, 1]
    assert (entry["actor"], entry["actor_name"], entry["action"]) == ("PER-1", "ann@example.test", "add_notes")


async def test_a_change_is_rolled_back_when_its_entry_cannot_be_written(db):
    async def add_note():
        await db.write(adding("a"))

    await db.write(schema.outbox.drop)
    assert await serve(db, add_note) == 503
    assert await column(db, notes.c.id) == []


@pytest.mark.parametrize("refusal", ["before", "within", "after finding nothing", "after a write aside"])
async def test_a_refused_request_has_no_entry(db, refusal):
    def refuse(connection=None):
        if connection:
            adding("a")(connection)
        raise Refused(409, "No.")

    async def add_note():
        if refusal == "within":
            await db.write(refuse)
        if refusal == "after finding nothing":
            await db.write(lambda connection: connection.execute(delete(notes)))
        if refusal == "after a write aside":
            with audit.aside():
                await db.write(adding("b"))
        refuse()

    assert (await serve(db, add_note), await entries(db)) == (409, [])


async def test_the_entry_goes_with_the_transaction_that_follows_a_failed_one(db):
    async def add_note():
        with suppress(ZeroDivisionError):
            await db.write(lambda connection: (adding("a")(connection), 1 / 0))
        await db.write(adding("b"))

    assert (await serve(db, add_note), len(await entries(db))) == (200, 1)


@postgres_only
async def test_a_transaction_that_loses_a_race_and_is_run_again_has_one_entry(db):
    tries = []

    def add(connection):
        tries.append(adding("a")(connection))
        if len(tries) == 1:
            connection.execute(text("DO $$ BEGIN RAISE serialization_failure; END $$"))

    async def add_note():
        await db.write(add)

    assert (await serve(db, add_note), len(tries), len(await entries(db))) == (200, 2, 1)


async def test_a_task_that_a_refused_request_started_writes_no_entry(db):
    async def add_note():
        await asyncio.create_task(db.write(adding("a")))
        raise Refused(409, "No.")

    assert (await serve(db, add_note), await column(db, notes.c.id), await entries(db)) == (409, ["a"], [])


async def test_requests_that_share_a_commit_each_have_their_own_entry(db):
    commits = GroupCommit(db, lambda connection, names: [adding(name)(connection) for name in names])

    async def add_note(name: str):
        await commits.submit(name)

    await asyncio.gather(*(serve(db, add_note, "/notes/{name}", f"/notes/{name}") for name in "abc"))
    assert sorted(entry["target"]["name"] for entry in await entries(db)) == ["a", "b", "c"]


async def test_an_exempt_route_and_a_caller_who_is_nobody_leave_no_entry(db):
    @audit.unaudited
    async def take_turn():
        await db.write(adding("a"))

    async def sign_in():
        await db.write(adding("b"))

    nobody = Caller(organization="", key="", scopes=[])
    assert (await serve(db, take_turn), await serve(db, sign_in, caller=nobody)) == (200, 200)
    assert await entries(db) == []


async def test_an_entry_names_things_but_no_thread_user_or_text(db):
    def add(connection):
        audit.note(draft=True, run="RUN-2")
        adding("a")(connection)

    async def add_note():
        await db.write(add)

    await serve(db, add_note, "/{agent}/{evaluation}/{thread}/{user}/{title}", "/shop/EVL-1f/THR-1/u7/My%20words")
    [entry] = await entries(db)
    assert (entry["target"], entry["draft"]) == ({"agent": "shop", "evaluation": "EVL-1f", "run": "RUN-2"}, True)


async def test_an_entry_lists_what_changed_up_to_a_bound_and_counts_the_rest(db):
    same = AppliedItem(id="MOD-1", identifier="same", change="unchanged")
    agents = [AppliedItem(id=f"AGT-{n}", identifier="a", change="updated", version=2) for n in range(MOST_RESULTS + 2)]

    async def apply():
        await db.write(adding("a", Applied(models=[same], agents=agents, evaluations=[])))

    await serve(db, apply)
    [entry] = await entries(db)
    assert entry["results"][0] == {"kind": "agent", "id": "AGT-0", "identifier": "a", "version": 2}
    assert (len(entry["results"]), entry["more_results"]) == (MOST_RESULTS, 2)
