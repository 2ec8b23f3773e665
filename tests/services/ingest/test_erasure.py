"""Erasure and retention of rejected events and waiting spans, and what happens when they come again."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import insert, select

from runjury_base.ids import derived_id, new_id
from runjury_ingest.domain import Submission
from runjury_ingest.events.tables import seen
from runjury_ingest.rejected.tables import rejected
from runjury_kit.bus.outbox import BATCH_RECORDS
from runjury_kit.database.columns import now
from tests.services.hosting import DATABASES, empty, migrated_database
from tests.services.ingest.hosted import Ingest, schema
from tests.services.ingest.publishing import event
from tests.services.ingest.traces.spans import chat, invoke, new_trace, span

PRIVATE, KEPT = "my diagnosis", "my order"
ALICE = {"user": "alice", "thread": "chat-1"}


def record(content, organization="default"):
    """As it comes from Kafka."""
    payload = content if isinstance(content, bytes) else json.dumps(content).encode()
    return Submission(organization, None, f"topic[0]@{new_id('EVT')}", now(), payload)


def sent_again(submission):
    return replace(submission, origin="http", key="KEY-1", published_at=now())


@pytest.fixture(scope="module", params=DATABASES)
async def db(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("ingest"), schema) as database:
        yield database


@pytest.fixture
async def ingest(db):
    await empty(db, schema)
    return Ingest(db)


def of_alice(**data):
    return event(**{"agent": "support", "message": PRIVATE, **ALICE, **data})


EVENTS = {
    "taken": of_alice(),
    "unknown agent": of_alice(agent="nobody"),
    "no agent": of_alice(agent=None),
    "invalid": of_alice(answer=None),
    "cut short": json.dumps(of_alice()).encode()[:-2],
    "no envelope": of_alice()["data"],
    "names that are no text": of_alice(user={"id": "alice"}, thread=["chat-1"]),
}


@pytest.mark.parametrize(("kind", "name"), ALICE.items())
@pytest.mark.parametrize("waited", [False, True], ids=["stored", "on its topic meanwhile"])
async def test_an_erased_event_is_gone_and_stays_gone_however_it_comes_again(ingest, kind, name, waited):
    records = [record(content) for content in EVENTS.values()]
    if not waited:
        await ingest.publish(*records)
        assert await ingest.holding(PRIVATE) == len(EVENTS)
    await ingest.erase(kind, name)
    for again in ([], records, [sent_again(one) for one in records], [record(one.content) for one in records]):
        await ingest.publish(*again)
        assert [await ingest.holding(text) for text in (PRIVATE, "alice", "chat-1")] == [0, 0, 0]


@pytest.mark.parametrize("agent", ["support", "nobody"], ids=["taken", "rejected"])
async def test_an_event_that_the_first_release_saw_is_still_known(ingest, agent):
    old = of_alice(agent=agent)
    whole_id = derived_id("TRN", "default", old["source"], old["id"])
    row = {"organization": "default", "id": whole_id, "created_at": now()}
    await ingest.db.write(lambda c: c.execute(insert(seen), row))
    await ingest.publish(record(old), record(of_alice(agent=agent, message=KEPT)))
    assert (await ingest.holding(PRIVATE), await ingest.holding(KEPT)) == (0, 1)


async def test_an_erasure_leaves_what_is_anothers_or_later(ingest):
    bobs = {"message": KEPT, "user": "bob", "thread": "chat-1"}
    await ingest.publish(record(event("nobody", **bobs)), record(event("support", answer=None, **bobs)))
    await ingest.publish(record(event("nobody", message=KEPT)), record(KEPT.encode(), "other"))
    await ingest.publish(record(of_alice(agent="nobody", message=KEPT), "other"))
    await ingest.publish(record(nameless := event("support", answer=None)))
    await ingest.erase("user", "alice")
    await ingest.publish(record(of_alice(message=KEPT)), record(f"{KEPT}, later".encode()))
    await ingest.publish(record(event("support", id=nameless["id"], message=f"{KEPT}, mended")))
    assert await ingest.holding(KEPT) == 8


async def test_erasing_the_thread_of_a_run_leaves_the_events_that_name_no_thread(ingest):
    await ingest.publish(record(KEPT.encode()), record(of_alice(agent="nobody")))
    await ingest.erase("thread", "chat-1", now() + timedelta(hours=1), of_a_run=True)
    await ingest.publish(record(f"{KEPT}, later".encode()))
    assert (await ingest.holding(KEPT), await ingest.holding(PRIVATE)) == (2, 0)


async def test_a_users_thread_that_only_a_rejected_event_tells_of_goes_with_them(ingest):
    nameless = [event(agent, message=PRIVATE, thread="chat-1") for agent in ("nobody", "support")]
    await ingest.publish(record(of_alice(agent="nobody")), *map(record, nameless))
    await ingest.erase("user", "alice")
    assert await ingest.holding(PRIVATE) == 0


@pytest.mark.parametrize(("kind", "name"), ALICE.items())
async def test_an_erasure_takes_a_waiting_trace_whole_and_its_spans_do_not_come_back(ingest, kind, name):
    trace, named = new_trace(), {"user.id": "alice", "session.id": "chat-1"}
    child = span(trace, 2, 1, (1, 2), chat(PRIVATE, "Noted."))
    root = span(trace, 1, 0, (0, 3), invoke("support") | named)
    for one in (child, root, span(new_trace(), 1, 0, (0, 1), chat(KEPT, "Noted."))):
        await ingest.send(one)
    assert await ingest.holding(PRIVATE) == 1
    await ingest.erase(kind, name)
    for again in (None, child, root, span(new_trace(), 1, 0, (0, 1), chat(PRIVATE, "Noted.") | named)):
        await ingest.send(*filter(None, [again]))
        assert [await ingest.holding(text) for text in (PRIVATE, name)] == [0, 0]
    await ingest.assemble()
    assert (await ingest.holding(PRIVATE), await ingest.holding(KEPT)) == (0, 2)


@pytest.mark.parametrize(("count", "more"), [(3, False), (BATCH_RECORDS + 1, True)])
async def test_the_assembler_goes_on_at_once_only_after_a_full_batch(ingest, count, more):
    await ingest.send(*(span(new_trace(), 1, 0, (0, 1), chat(KEPT, "Noted.")) for _ in range(count)))
    assert await ingest.assemble() is more


async def test_retention_takes_rejected_events_and_refuses_a_turn_that_is_already_past_it(ingest):
    old = replace(record(PRIVATE.encode()), published_at=now() - timedelta(days=2))
    await ingest.publish(old, record(KEPT.encode()))
    await ingest.erase("retention", "", now() - timedelta(days=1))
    assert await ingest.db.read(lambda c: c.scalars(select(rejected.c.payload)).all()) == [KEPT.encode()]
    _, refused = await ingest.publish(old, record(of_alice(time="2020-01-01T00:00:00Z")))
    assert ("90 days" in refused.reason, await ingest.holding(PRIVATE)) == (True, 0)


async def test_a_turn_that_the_present_period_allows_is_passed_on_before_that_period_is_ordered(ingest):
    await ingest.erase("retention", "", now() - timedelta(days=1))

    await ingest.publish(record(of_alice(time=(now() - timedelta(days=30)).isoformat())))

    assert await ingest.holding(PRIVATE) == 1
