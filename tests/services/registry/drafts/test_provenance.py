import asyncio
from contextlib import suppress
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import select

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentSpec
from runjury_contracts.evaluations.evaluations import EvaluationSpec, SavedFrom, ScenarioSpec
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.orders import erase
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.columns import now
from runjury_registry.agents import store as agents
from runjury_registry.drafts import provenance, saved_threads
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.tables import evaluation_versions
from runjury_registry.organizations.bootstrap import bootstrap
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry
from tests.services.hosting import DATABASES, context_of, empty, migrated_database

SAID, LATER = now(), timedelta(seconds=1)
CALLER = Caller(organization="default", key="", scopes=[])
PRIVATE = "My name is Ann, and I live at 7 Mill Lane."


@pytest.fixture(scope="module", params=DATABASES)
async def db(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("provenance"), schema) as database:
        yield database


@pytest.fixture
async def change(db):
    await empty(db, schema)
    context = context_of(db, schema)
    await bootstrap(registry := Registry(context), context.settings)
    await registry.change("default", lambda tenant: agents.save(tenant, AgentSpec(identifier="a")))
    await registry.change("default", partial(write, name="e"))
    return partial(registry.change, "default")


def write(tenant, name, *messages):
    scenarios = [ScenarioSpec(title=f"No. {at}", steps=[{"message": one}]) for at, one in enumerate(messages)]
    spec = EvaluationSpec(identifier=name, agents=["a"], scenarios=scenarios)
    versions.save(tenant, CALLER, spec, evaluations.find(tenant, name))


def save(tenant, user="ann", message=PRIVATE):
    scenario = ScenarioSpec(title="Saved", steps=[{"message": message}])
    sources = [SavedFrom(thread="t", user=user, time=SAID)]
    return saved_threads.save(tenant, evaluations.get(tenant, "e"), scenario, sources, "admin").version


async def left(db):
    """The messages in all versions."""
    scenarios = await db.read(lambda connection: connection.scalars(select(evaluation_versions.c.scenarios)).all())
    return sorted(step.message for some in scenarios for scenario in some for step in scenario.steps)


async def test_a_thread_that_was_erased_after_it_was_read_is_not_saved(change):
    def bury(before):
        deletion = Deletion(kind="user", id="ann", before=before)
        return change(lambda tenant: Tombstones(schema).bury(tenant.connection, "default", deletion))

    await bury(SAID - LATER)
    await change(save)
    await bury(SAID + LATER)
    with pytest.raises(Refused, match="has been erased"):
        await change(save)


async def test_only_an_erasure_of_what_was_said_there_and_by_then_takes_a_scenario(change):
    drafts = [await change(lambda tenant, user=user: save(tenant, user)) for user in ("ann", "bob", None)]

    async def left_after(kind, whom, before=SAID + LATER, **fields):
        await change(lambda tenant: provenance.erase(tenant, Deletion(kind=kind, id=whom, before=before, **fields)))
        return await change(lambda t: [len(evaluations.get(t, "e", n, drafts=True).scenarios) for n in drafts])

    assert await left_after("retention", "") == [1, 1, 1]
    assert await left_after("thread", "ann") == [1, 1, 1]
    assert await left_after("user", "ann", SAID - LATER) == [1, 1, 1]
    assert await left_after("user", "ann") == [0, 1, 1]
    assert await left_after("user", "ann", threads=["t"]) == [0, 1, 0]
    assert await left_after("thread", "t") == [0, 0, 0]


async def test_a_thread_that_is_saved_while_it_is_being_erased_is_refused_or_taken_out(db, change):
    async def saving(user):
        with suppress(Refused):
            await change(partial(save, user=user, message=user))

    async def erasing(user):
        deletion = Deletion(kind="user", id=user, before=SAID + LATER)
        await erase(db, schema, "default", deletion)
        await change(partial(provenance.erase, deletion=deletion))

    await asyncio.gather(saving("ann"), saving("bob"), erasing("ann"), erasing("eve"), saving("eve"), saving("ann"))
    assert await left(db) == ["bob"]


async def test_a_copy_in_another_evaluation_is_erased_too_unless_anybody_might_have_written_it(db, change):
    for message in (PRIVATE, "Where is my order?"):
        await change(partial(save, message=message))
    await change(lambda tenant: write(tenant, "copy", PRIVATE, "Where is my order?"))
    await change(lambda tenant: write(tenant, "copy", f"{PRIVATE} Edited."))
    await change(lambda tenant: versions.remove(tenant, evaluations.get(tenant, "e")))

    await change(partial(provenance.erase, deletion=Deletion(kind="user", id="ann", before=SAID + LATER)))

    assert await left(db) == ["Where is my order?"]
