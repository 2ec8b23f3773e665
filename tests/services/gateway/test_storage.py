import asyncio
import threading
from contextlib import aclosing, suppress

import pytest

from runjury_base.problems import Unavailable
from runjury_gateway import storage
from runjury_gateway.guard.store import RelayedTurns
from runjury_gateway.tables import schema
from runjury_kit.database.sqlite import SqliteDatabase
from tests.services.gateway.test_joined_calls import call_of
from tests.services.hosting import context_of


class AilingDatabase(SqliteDatabase):
    down, reads = False, 0

    def __init__(self, path):
        super().__init__(path)
        self.awake = asyncio.Event()
        self.awake.set()

    async def read(self, work):
        self.reads += 1
        if self.down:
            raise Unavailable("The database is not available.")
        await self.awake.wait()
        return await super().read(work)


class Kafka:
    def __init__(self, is_there):
        self.is_there, self.asked = is_there, asyncio.Event()

    async def reachable(self):
        self.asked.set()
        return self.is_there


@pytest.fixture
async def db(tmp_path):
    async with aclosing(AilingDatabase(tmp_path / "test.db")) as database:
        await database.write(schema.metadata.create_all)
        yield database
        database.awake.set()


async def test_without_kafka_a_database_that_has_just_come_back_takes_the_next_turn(db):
    turns = storage.DatabaseOrKafka(db, Kafka(is_there=False))
    db.down = True
    with pytest.raises(Unavailable, match="Neither the database nor Kafka"):
        await turns.ensure_ready()
    db.down = False
    await turns.ensure_ready()
    assert await turns.read(lambda _: "read") == "read"


async def test_without_kafka_a_slow_database_is_waited_for_and_asked_once_for_all_who_wait(db, monkeypatch):
    monkeypatch.setattr(storage, "PROBE_SECONDS", 0.01)
    monkeypatch.setattr(storage, "LAST_RESORT_SECONDS", 60)
    turns = storage.DatabaseOrKafka(db, kafka := Kafka(is_there=False))
    db.awake.clear()

    waiting = asyncio.gather(*(turns.ensure_ready() for _ in range(50)))
    await kafka.asked.wait()
    db.awake.set()
    await waiting

    assert db.reads == 1


async def test_without_kafka_a_database_that_hangs_gets_the_turn_refused(db, monkeypatch):
    monkeypatch.setattr(storage, "LAST_RESORT_SECONDS", 0.1)
    db.awake.clear()
    with pytest.raises(Unavailable, match="Neither the database nor Kafka"):
        await storage.DatabaseOrKafka(db, Kafka(is_there=False)).ensure_ready()


async def test_a_turn_is_refused_without_waiting_for_the_database_to_let_go_of_the_probe(db, monkeypatch):
    async def read(_work):
        """PostgreSQL's driver waits for the server to confirm a cancellation."""
        with suppress(asyncio.CancelledError):
            await db.awake.wait()
        await db.awake.wait()

    monkeypatch.setattr(db, "read", read)
    monkeypatch.setattr(storage, "PROBE_SECONDS", 0.01)
    monkeypatch.setattr(storage, "LAST_RESORT_SECONDS", 0.01)
    db.awake.clear()
    with pytest.raises(Unavailable, match="Neither the database nor Kafka"):
        await asyncio.wait_for(storage.DatabaseOrKafka(db, Kafka(is_there=False)).ensure_ready(), 10)


async def test_a_guard_call_that_was_given_up_on_and_went_to_kafka_is_not_stored_as_well(db, monkeypatch):
    monkeypatch.setattr(storage, "WORK_SECONDS", 0.01)
    turns = RelayedTurns(context_of(storage.DatabaseOrKafka(db, Kafka(is_there=True)), schema))
    call, goes_on = call_of("input", message="Hi"), threading.Event()
    blocker = asyncio.create_task(db.write(lambda _: goes_on.wait(60)))
    with pytest.raises(Unavailable):
        await turns.join(call)

    goes_on.set()
    await blocker
    await db.write(lambda _: None)

    assert await RelayedTurns(context_of(db, schema)).find(call.digest) is None


async def test_once_a_turn_has_waited_in_vain_no_other_work_is_begun_until_the_database_answers(db, monkeypatch):
    monkeypatch.setattr(storage, "WORK_SECONDS", 0.01)
    monkeypatch.setattr(storage, "RETURN_SECONDS", 60)
    turns, done = storage.DatabaseOrKafka(db, Kafka(is_there=True)), []
    db.awake.clear()
    for work in (turns.read(lambda _: None), turns.write(done.append), turns.read(done.append)):
        with pytest.raises(Unavailable):
            await work

    db.awake.set()
    monkeypatch.setattr(storage, "WORK_SECONDS", 60)
    await turns.ensure_ready()

    assert (done, await turns.write(lambda _: "written")) == ([], "written")


def test_a_disk_without_room_for_a_turn_is_full(db):
    db.ensure_writable(room=1)
    with pytest.raises(Unavailable, match="its disk is full"):
        db.ensure_writable(room=10**18)
