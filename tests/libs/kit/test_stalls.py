"""A process has to tell its own standstill, which a restart ends, from an outage, which it does not."""

import asyncio
import uuid
from contextlib import aclosing, asynccontextmanager, suppress
from urllib.parse import urlsplit

import httpx
import pytest
from sqlalchemy import select

from runjury_base.problems import Unavailable
from runjury_contracts.events.events import DeletionOrdered, OutcomesRecorded
from runjury_kit.bus.kafka.broker import KafkaBus
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.loops import running
from runjury_kit.settings import Settings
from runjury_kit.telemetry import metrics
from runjury_kit.web.probes import Probes
from tests.libs.kit.conftest import postgres_only
from tests.libs.kit.sample import event, until
from tests.libs.kit.test_consumer import Notetaker
from tests.support.deployments import free_ports

TOPIC = OutcomesRecorded.topic
sqlite_only = pytest.mark.parametrize("empty_db", ["sqlite"], indirect=True)


class Watched(Notetaker):
    """Its handler waits while `going` is clear."""

    def __init__(self, db):
        super().__init__(db)
        self.going, self.tries, self.lag = asyncio.Event(), 0, None

    async def handle(self, events):
        self.tries += 1
        await self.going.wait()
        return await super().handle(events)

    async def complaint(self):
        transport = httpx.ASGITransport(Probes(self.bus.stalled).app())
        async with httpx.AsyncClient(transport=transport) as client:
            reply = await client.get("http://process/healthz")
        return reply.json()["detail"] if reply.status_code == 503 else ""

    async def has_stalled(self):
        return TOPIC in await self.complaint()

    async def is_well(self):
        return not await self.complaint()

    async def lags(self, records):
        return self.lag == records


@pytest.fixture
async def watched(db, kafka_bootstrap, monkeypatch):
    prefix, service = f"test-{uuid.uuid4().hex[:12]}", Watched(db)
    settings = Settings(kafka_bootstrap=kafka_bootstrap, kafka_partitions=1, topic_prefix=prefix, stall_seconds=2)
    await create_topics(settings, [TOPIC, DeletionOrdered.topic])

    def note(lag, *, topic, **_):
        service.lag = lag if topic == TOPIC else service.lag

    monkeypatch.setattr(metrics.consumer_lag, "set", note)
    service.bus = bus = KafkaBus(settings, "sample")
    bus.subscribe(service.consumer)
    async with running([bus.run, bus.watch]):
        yield service
        service.going.set()


@pytest.mark.long
@sqlite_only
async def test_a_handler_that_hangs_fails_the_probe_and_shows_as_lag_until_it_goes_on(watched):
    await watched.bus.publish([event(f"TRN-{number}") for number in range(3)])

    await until(lambda: watched.lags(3))
    await until(watched.has_stalled)
    watched.going.set()
    await until(lambda: watched.lags(0))
    await until(watched.is_well)


@pytest.mark.long
@sqlite_only
async def test_a_client_that_fetches_nothing_while_records_wait_fails_the_probe(watched):
    await until(lambda: watched.lags(0))
    client = watched.bus.subscriptions[TOPIC].subscriber.consumer
    await until(lambda: asyncio.sleep(0, client.assignment()))
    client.pause(*client.assignment())
    await watched.bus.publish([event("TRN-1")])

    await until(lambda: watched.lags(1))
    await until(watched.has_stalled)
    assert watched.tries == 0


@sqlite_only
async def test_a_consumer_that_retries_through_an_outage_keeps_moving(watched):
    watched.going.set()
    watched.faults["TRN-1"] = Unavailable("The database is down.")
    await watched.bus.publish([event("TRN-1")])
    await until(lambda: asyncio.sleep(0, watched.tries))
    subscription = watched.bus.subscriptions[TOPIC]
    first = subscription._moved_at

    await until(lambda: asyncio.sleep(0, watched.tries >= 3))
    assert subscription._moved_at > first


@postgres_only
async def test_a_handler_that_works_through_many_transactions_keeps_moving(watched, monkeypatch):
    subscription = watched.bus.subscriptions[TOPIC]
    stamps = []

    async def work():
        for _ in range(3):
            await watched.db.read(lambda connection: connection.scalar(select(1)))
            stamps.append(subscription._moved_at)

    monkeypatch.setattr(watched.going, "wait", work)
    await watched.bus.publish([event("TRN-1")])

    await until(lambda: asyncio.sleep(0, len(stamps) == 3))
    assert stamps[0] < stamps[1] < stamps[2]


@sqlite_only
async def test_a_consumer_with_nothing_to_read_is_well_but_one_that_cannot_rejoin_its_group_is_not(watched):
    subscription = watched.bus.subscriptions[TOPIC]
    await until(lambda: watched.lags(0))
    await until(lambda: subscription.still_for == 0)
    subscription._moved_at -= 3600
    assert TOPIC not in watched.bus.stalled()

    # aiokafka tells the listener that partitions are revoked, and then waits for it before it joins again.
    revoked, may_join = subscription.on_partitions_revoked, asyncio.Event()

    async def hang(partitions):
        revoked(partitions)
        await may_join.wait()

    subscription.on_partitions_revoked = hang
    client = subscription.subscriber.consumer
    client.subscribe(list(client.subscription()), listener=subscription)
    await until(watched.has_stalled)
    may_join.set()
    await until(watched.is_well)


@sqlite_only
async def test_time_without_kafka_is_no_stall(db):
    bus = KafkaBus(Settings(kafka_bootstrap=f"127.0.0.1:{free_ports(1)[0]}"), "sample")
    bus.subscribe(Notetaker(db).consumer)
    bus.subscriptions[TOPIC]._moved_at -= 3600
    assert bus.stalled() == [TOPIC]

    async with running([bus.run, bus.watch]):
        await until(lambda: asyncio.sleep(0, not bus.stalled()))


@asynccontextmanager
async def behind_a_valve(url):
    """Yields another URL of the database, and an event without which no byte passes and no connection closes."""
    address, flowing = urlsplit(url), asyncio.Event()

    async def pump(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                await flowing.wait()
                writer.write(data)
        writer.close()

    async def join(reader, writer):
        theirs, to_them = await asyncio.open_connection(address.hostname, address.port)
        await asyncio.gather(pump(reader, to_them), pump(theirs, writer))

    flowing.set()
    async with await asyncio.start_server(join, "127.0.0.1", 0) as server:
        yield url.replace(f":{address.port}", f":{server.sockets[0].getsockname()[1]}"), flowing
        flowing.set()


@pytest.mark.long
async def test_a_database_that_stops_answering_counts_as_down_until_it_answers_again(database_url):
    async with behind_a_valve(database_url) as (url, flowing):
        settings = Settings(database_url=url, database_connections=1, database_timeout_seconds=2)
        async with aclosing(PostgresDatabase(settings, "public")) as db:
            with pytest.raises(Unavailable, match="TimeoutError"):
                await db.write(lambda connection: (flowing.clear(), connection.scalar(select(1))))
            flowing.set()

            assert await db.read(lambda connection: connection.scalar(select(1))) == 1
            flowing.clear()
            with pytest.raises(Unavailable):
                await db.read(lambda connection: connection.scalar(select(1)))
            flowing.set()
