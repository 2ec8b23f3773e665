import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from runjury_base.problems import Unavailable
from runjury_gateway.chat import recorder
from runjury_gateway.tables import schema
from runjury_kit.database.sqlite import SqliteDatabase


class AilingDatabase(SqliteDatabase):
    down, delay = False, 0

    async def read(self, work):
        if self.down:
            raise Unavailable("The database is not available.")
        await asyncio.sleep(self.delay)
        return await super().read(work)


class AbsentKafka:
    async def reachable(self):
        return False


@pytest.fixture
async def db(tmp_path):
    async with aclosing(AilingDatabase(tmp_path / "test.db")) as database:
        await database.write(schema.metadata.create_all)
        yield database


def without_kafka(db):
    return recorder.TurnRecorder(SimpleNamespace(db=db, outbox=None, bus=AbsentKafka()), open_turns=None)


async def test_without_kafka_a_database_that_has_just_come_back_takes_the_next_turn(db, monkeypatch):
    monkeypatch.setattr(recorder, "TRUST_SECONDS", 3600)
    recording = without_kafka(db)
    db.down = True
    with pytest.raises(Unavailable, match="Neither the database nor Kafka"):
        await recording.ensure_ready()
    db.down = False
    await recording.ensure_ready()
    assert recording.database_is_up


async def test_without_kafka_a_slow_database_is_waited_for(db, monkeypatch):
    monkeypatch.setattr(recorder, "TIMEOUT_SECONDS", 60)
    recording, db.delay = without_kafka(db), 1.1
    await recording.ensure_ready()
    assert recording.database_is_up


async def test_without_kafka_a_database_that_hangs_gets_the_turn_refused(db, monkeypatch):
    monkeypatch.setattr(recorder, "TIMEOUT_SECONDS", 0.1)
    db.delay = 3600
    with pytest.raises(Unavailable, match="Neither the database nor Kafka"):
        await without_kafka(db).ensure_ready()
