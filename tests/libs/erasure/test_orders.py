"""What every service does for an erasure, beyond its own tables."""

import asyncio
import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from runjury_base.usage import Usage
from runjury_contracts.events.events import DeletionCarriedOut, DeletionOrdered, OutcomesRecorded, UsageRecorded
from runjury_contracts.events.recorded import RecordedTurn, TurnGraded, TurnRecorded
from runjury_contracts.turns.erasures import Deletion, Progress
from runjury_contracts.turns.turns import Turn
from runjury_erasure.orders import ErasingConsumer
from runjury_kit.bus.dead_letters import DeadLetters
from runjury_kit.bus.messages import Message
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.columns import now
from runjury_kit.database.schema import OUTBOX_RETENTION
from runjury_kit.database.statements import insert_new
from runjury_kit.database.sweeps import sweep, sweep_expired
from runjury_kit.jobs.queue import NewJob
from runjury_kit.service import SERVICES, Service, schema_of
from tests.libs.kit.sample import Task, column, context_for, event, jobs, note, notes, schema

outbox, letters = Outbox(schema.outbox), DeadLetters(schema)


def erasure(kind="user", id_="ann", **fields):
    deletion = Deletion(kind=kind, id=id_, **{"before": now(), "erasure": "ERA-1", **fields})
    return DeletionOrdered(source="test", organization="acme", data=deletion)


def said(turn, organization="acme", hours_ago=1, **subject):
    one = event(turn, organization=organization, **subject)
    about = one.about.model_copy(update={"time": now() - timedelta(hours=hours_ago)})
    return one.model_copy(update={"data": one.data.model_copy(update={"subject": about})})


async def obey(db, order, own=None):
    service = Service(handlers={DeletionOrdered: own} if own else {})
    await ErasingConsumer(schema, context_for(db), service, None).consume(order.topic, [Message.of(order)])


async def waiting(db, kind):
    query = select(schema.outbox.c.payload).filter_by(topic=kind.topic).order_by("id")
    return [kind.model_validate_json(payload) for payload in await db.read(lambda c: c.scalars(query).all())]


async def add_job(db, job_id, **owner):
    await db.write(lambda c: jobs.add(c, [NewJob(job_id, "acme", "lane", 1, Task(), **owner)], asyncio.Event()))


async def test_a_users_events_leave_the_outbox_and_the_dead_letters_and_no_others_do(db):
    events = [
        said("theirs", user="ann"),
        said("in their thread", thread="t"),
        said("another user's", user="bob", thread="t"),
        said("a namesake's", "other", user="ann"),
        said("in a thread of that name", thread="ann"),
        said("later", user="ann", hours_ago=-1),
    ]
    await db.write(lambda connection: outbox.add(connection, events))
    for one in events:
        letter = Message(one.topic, "", one.encoded, one.about.turn)
        await db.write(lambda c, one=one, letter=letter: letters.add(c, letter, one.organization, "Failed."))

    await obey(db, erasure(threads=["t"]))
    left = sorted(one.about.turn for one in events[2:])
    assert sorted(one.about.turn for one in await waiting(db, OutcomesRecorded)) == left
    assert await column(db, schema.dead_letters.c.origin) == left


@pytest.mark.parametrize("escaped", [False, True])
async def test_an_unreadable_letter_goes_if_it_names_the_organization_and_the_user(db, escaped):
    records = {
        "theirs": {"organization": "acme", "user": "Zoë"},
        "another organization's": {"organization": "other", "user": "Zoë"},
        "a longer name's": {"organization": "acme", "user": "Zoë B"},
        "quoting": {"organization": "acme", "answer": "Zoë"},
    }
    for origin, record in records.items():
        letter = Message(OutcomesRecorded.topic, "", json.dumps(record, ensure_ascii=escaped).encode()[:-1], origin)
        await db.write(lambda connection, letter=letter: letters.add(connection, letter, "", "Not a valid event."))
    await obey(db, erasure(id_="Zoë"))
    assert await column(db, schema.dead_letters.c.origin) == sorted(records.keys() - {"theirs"})


async def test_a_turn_that_is_erased_from_an_outbox_leaves_its_bill(db):
    whose = {"agent": "support", "agent_version": 1, "key": "KEY-1", "thread": "t", "user": "ann"}
    turn = Turn(id="TRN-1", time=now(), origin="live", usage=Usage(input_tokens=11), **whose)
    recorded = TurnRecorded(source="test", organization="acme", data=RecordedTurn(turn=turn))
    await db.write(lambda connection: outbox.add(connection, [recorded]))
    await obey(db, erasure())
    [bill] = await waiting(db, UsageRecorded)
    assert (bill.id, bill.data.turns, bill.data.input_tokens, await waiting(db, TurnGraded)) == ("TRN-1", 1, 11, [])


async def test_a_job_in_flight_writes_nothing_back(db):
    await add_job(db, "theirs", thread="t", user_id="ann")
    await add_job(db, "another's", thread="t", user_id="bob")
    leases = await db.write(lambda c: jobs.lease(c, ["theirs", "another's"], now() + timedelta(minutes=1)))
    await obey(db, erasure(threads=["t"]))
    assert await db.write(lambda connection: jobs.finish(connection, leases)) == {"another's"}


async def test_retention_takes_the_jobs_of_turns_but_not_those_that_a_run_waits_for(db):
    await add_job(db, "a turn's", thread="t")
    await add_job(db, "a run's", thread="t", run_id="RUN-1")
    await add_job(db, "no turn's")
    await obey(db, erasure("retention", "", erasure=None))
    assert await column(db, jobs.table.c.id) == ["a run's", "no turn's"]


@pytest.mark.parametrize(
    ("batches", "is_kept"),
    [
        ([[("registry", 0), ("registry", 365)]], True),
        ([[("registry", 365), ("judge", 0)]], True),
        ([[("registry", 365)], [("judge", 0)]], True),
        ([[("registry", 0), ("judge", 365)]], False),
    ],
)
async def test_only_the_registrys_last_period_holds_whatever_is_left_of_a_former(db, batches, is_kept):
    await add_job(db, "a turn's", thread="t")
    consumer = ErasingConsumer(schema, context_for(db), Service(), None)

    def period(source, days):
        deletion = Deletion(kind="retention", id="", before=now() - timedelta(days=days))
        return Message.of(DeletionOrdered(source=source, organization="acme", data=deletion))

    for batch in batches:
        await consumer.consume(DeletionOrdered.topic, [period(*one) for one in batch])

    assert await column(db, jobs.table.c.id) == ["a turn's"] * is_kept


async def test_an_order_is_reported_once_with_what_it_led_to_and_its_redelivery_takes_nothing_more(db):
    order, further = erasure(), erasure(threads=["t"])

    async def own(_orders):
        return [further]

    await obey(db, order, own)
    await add_job(db, "since they came back", user_id="ann")
    await obey(db, order, own)

    [report] = await waiting(db, DeletionCarriedOut)
    assert report.data == Progress(erasure="ERA-1", order=order.id, service="sample", further=[further.id])
    assert [one.id for one in await waiting(db, DeletionOrdered)] == [further.id]
    assert await column(db, jobs.table.c.id) == ["since they came back"]


async def test_an_order_that_failed_is_not_reported_and_waits_among_the_dead_letters(db):
    async def own(_orders):
        raise KeyError

    await obey(db, erasure(), own)
    assert await waiting(db, DeletionCarriedOut) == []
    await obey(db, erasure())
    assert await column(db, schema.dead_letters.c.topic) == [DeletionOrdered.topic]


async def test_a_row_that_is_renewed_after_it_was_found_expired_stays(db):
    await db.write(lambda connection: insert_new(connection, notes, [note("a", number=1), note("b", number=1)]))

    async def renew_and_write(work):
        await db.write(lambda connection: connection.execute(notes.update().filter_by(id="a").values(number=2)))
        await db.write(work)

    await sweep(SimpleNamespace(read=db.read, write=renew_and_write), notes, notes.c.number < 2, renewable=True)
    assert await column(db, notes.c.id) == ["a"]


@pytest.mark.parametrize("service", SERVICES)
def test_every_services_expiries_can_be_swept(service):
    for table, condition in schema_of(service).expired(now()):
        assert list(table.primary_key)
        assert not any(bind.expanding for bind in condition.compile().binds.values())


async def test_an_outbox_that_nobody_empties_lets_go_of_turns_but_never_of_orders(db):
    await db.write(lambda connection: outbox.add(connection, [said("a"), erasure()]))
    await sweep_expired(db, schema, now() + OUTBOX_RETENTION - timedelta(hours=1))
    assert len(await column(db, schema.outbox.c.topic)) == 2
    await sweep_expired(db, schema, now() + OUTBOX_RETENTION + timedelta(hours=1))
    assert await column(db, schema.outbox.c.topic) == [DeletionOrdered.topic]
