import asyncio
import gc
import uuid
from contextlib import asynccontextmanager
from functools import partial
from types import SimpleNamespace

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import GroupAuthorizationFailedError
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy
from aiokafka.record.memory_records import MemoryRecords

from deploy.local.server import free_port
from runjury_base.problems import Unavailable
from runjury_contracts.events.events import DeletionOrdered, OutcomesRecorded
from runjury_kit.bus.inbox import Inbox
from runjury_kit.bus.kafka.broker import KafkaBus
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.bus.messages import Message
from runjury_kit.bus.outbox import BATCH_RECORDS, Outbox
from runjury_kit.loops import running
from runjury_kit.settings import Settings
from tests.libs.kit.conftest import postgres_only
from tests.libs.kit.sample import column, event, schema, until
from tests.libs.kit.test_consumer import Notetaker

TOPICS = [OutcomesRecorded.topic, DeletionOrdered.topic]


@pytest.fixture
def settings(kafka_bootstrap):
    return Settings(kafka_bootstrap=kafka_bootstrap, kafka_partitions=2, topic_prefix=f"test-{uuid.uuid4().hex[:12]}")


@pytest.fixture
def topic(settings):
    return f"{settings.topic_prefix}.{OutcomesRecorded.topic}"


@pytest.fixture
async def admin(kafka_bootstrap):
    client = AIOKafkaAdminClient(bootstrap_servers=kafka_bootstrap)
    await client.start()
    yield client
    await client.close()


@pytest.fixture
def service(db):
    return Notetaker(db)


@asynccontextmanager
async def bus_of(settings, service=None):
    bus = KafkaBus(settings, "sample")
    if service:
        bus.subscribe(service.consumer)
    async with running([bus.run]):
        yield bus


async def has_stored(service, count):
    return len(await service.stored()) >= count


async def committed(admin, settings, topic=OutcomesRecorded.topic):
    offsets = await admin.list_consumer_group_offsets(f"{settings.topic_prefix}.sample.{topic}")
    return sum(max(0, position.offset) for position in offsets.values())


def sized(turn, size):
    return event(turn, user="x" * (size - len(Message.of(event(turn, user="")).payload)))


@postgres_only
async def test_odd_records_cost_none_of_their_batch(settings, topic, service):
    await create_topics(settings, TOPICS)
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka_bootstrap) as producer:
        send = partial(producer.send_and_wait, topic, partition=0)
        await send(Message.of(event("a")).payload, headers=[("binary", b"\xff\xfe"), ("empty", None)])
        await send(None, key=b"\xff")
        await send(Message.of(event("b")).payload)

    async with bus_of(settings, service):
        await until(lambda: has_stored(service, 2))
    assert [letter.origin for letter in await service.dead()] == [f"{topic}[0]@1"]


class NotUtf8(str):
    """A header's name as another client may send it. Only aiokafka's pure-Python builder lets it through."""

    def encode(self, encoding):
        return b"\xff"


@pytest.mark.long
async def test_an_inbox_gets_any_headers_from_a_topic_made_later_and_a_refused_batch_again(
    settings, admin, monkeypatch
):
    monkeypatch.setattr("aiokafka.producer.message_accumulator.DefaultRecordBatchBuilder", _DefaultRecordBatchBuilderPy)
    batches = []

    async def receive(records):
        batches.append(records)
        if len(batches) == 1:
            raise Unavailable("Full.")

    await create_topics(settings, ["ingest.first"])
    bus = KafkaBus(settings, "sample")
    bus.subscribe_inbox(Inbox("ingest.{organization}", receive))
    async with running([bus.run]):
        await until(bus.reachable)
        await create_topics(settings, ["ingest.later"])
        headers = [(NotUtf8("?"), b"name"), ("value", b"\xff"), ("empty", None)]
        async with AIOKafkaProducer(bootstrap_servers=settings.kafka_bootstrap) as producer:
            batch = producer.create_batch()
            batch.append(timestamp=None, key=None, value=b"turn", headers=headers)
            await (await producer.send_batch(batch, f"{settings.topic_prefix}.ingest.later", partition=0))
        await until(lambda: committed(admin, settings, "inbox"))

    [record], again = batches
    assert again == [record]
    assert (record.organization, record.value) == ("later", b"turn")
    assert list(record.headers) == [("\ufffd", b"name"), ("value", b"\xff"), ("empty", None)]


@postgres_only
async def test_two_relays_carry_every_event_across_those_of_the_maximum_size_too(db, settings, service):
    await create_topics(settings, TOPICS)
    events = [sized(f"large {n}", settings.max_event_bytes) for n in range(3)] + [event(str(n)) for n in range(600)]
    assert len(Message.of(events[0]).payload) == settings.max_event_bytes
    outbox = Outbox(schema.outbox)
    await db.write(lambda connection: outbox.add(connection, events))

    async def emptied():
        return not await column(db, schema.outbox.c.id)

    async with bus_of(settings, service) as bus, running([partial(bus.relay, db, outbox)] * 2):
        await until(lambda: has_stored(service, len(events)))
        await until(emptied)
    assert sorted(service.published) == sorted(one.about.turn for one in events)


@postgres_only
async def test_offsets_are_committed_only_after_the_work(settings, admin, service):
    await create_topics(settings, TOPICS)
    service.faults["b"] = fault = Unavailable("Down.")
    async with bus_of(settings) as bus:
        await bus.publish([event("b")] * 3)

    async with bus_of(settings, service):
        for _attempt in range(3):
            fault.__traceback__ = None
            await until(lambda: fault.__traceback__)
    assert (await committed(admin, settings), await service.dead()) == (0, [])

    async def all_committed():
        return await committed(admin, settings) == 3

    service.faults.clear()
    async with bus_of(settings, service):
        await until(all_committed)
    assert await service.stored() == ["b"]


@pytest.mark.long
@postgres_only
async def test_a_service_that_stops_in_mid_work_commits_nothing(settings, admin, service):
    await create_topics(settings, TOPICS)
    working = asyncio.Event()

    async def never_done(_work):
        working.set()
        await asyncio.Future()

    service.db = type("Stuck", (), {"write": staticmethod(never_done)})
    async with bus_of(settings, service) as bus:
        await bus.publish([event("a")])
        await working.wait()
    assert await committed(admin, settings) == 0


@pytest.mark.long
@postgres_only
async def test_a_subscriber_waits_for_its_topics_rather_than_make_them_too_small(
    settings, topic, admin, service, caplog
):
    async with bus_of(settings, service) as bus:
        publishing = asyncio.create_task(bus.publish([event("a")]))
        await until(lambda: publishing.done() or "runjury migrate" in caplog.text)
        await create_topics(settings, TOPICS)
        await publishing
        await until(lambda: has_stored(service, 1))
    [described] = await admin.describe_topics([topic])
    assert len(described["partitions"]) == settings.kafka_partitions


async def test_migrating_gives_a_topic_room_and_a_retention_and_keeps_what_the_operator_set(settings, topic, admin):
    await admin.create_topics([NewTopic(topic, 1, 1, topic_configs={"segment.ms": "123456789"})])
    await until(lambda: exists(admin, topic))

    await create_topics(settings, TOPICS)

    async def configs():
        [reply] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
        found = {name: value for name, value, _, source, *_ in reply.resources[0][4] if source == 1}  # The topic's own.
        return int(found.get("max.message.bytes", 0)) > settings.max_event_bytes and found

    found = await until(configs, 15)
    assert (found["segment.ms"], found["retention.ms"]) == ("123456789", str(7 * 24 * 3600 * 1000))


async def test_only_a_publishers_topic_is_compressed_by_the_brokers(settings, admin):
    expected = {"ingest.first": "zstd", "internal.graded": "producer"}
    await create_topics(settings, expected)
    for topic, compression in expected.items():
        name = f"{settings.topic_prefix}.{topic}"
        await until(lambda name=name: exists(admin, name))
        [reply] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, name)])
        assert {setting: value for setting, value, *_ in reply.resources[0][4]}["compression.type"] == compression


async def exists(admin, topic):
    return topic in await admin.list_topics()


async def test_publishing_goes_on_after_the_broker_has_refused_a_record(settings, topic, admin):
    await admin.create_topics([NewTopic(topic, 1, 1, topic_configs={"max.message.bytes": "10000"})])
    async with bus_of(settings) as bus:
        await bus.publish([event("before")])
        with pytest.raises(Unavailable, match="MessageSizeTooLarge"):
            await bus.publish([sized("large", 20_000)])
        await bus.publish([event("after")])


async def test_publishing_does_not_wait_for_an_inbox_that_cannot_be_read(settings, monkeypatch, caplog):
    async def refuse(_consumer):
        raise GroupAuthorizationFailedError

    monkeypatch.setattr(AIOKafkaConsumer, "start", refuse)
    await create_topics(settings, TOPICS)
    bus = KafkaBus(settings, "sample")
    bus.subscribe_inbox(Inbox("ingest.{organization}", None))
    async with running([bus.run]):
        await until(lambda: "GroupAuthorizationFailedError" in caplog.text)
        assert await bus.reachable()
        await bus.publish([event("a")])


async def test_an_inbox_without_topics_has_not_stalled(settings):
    bus = KafkaBus(settings, "sample")
    bus.subscribe_inbox(Inbox("ingest.{organization}", None))
    async with running([bus.run]):
        await until(lambda: bus.subscriptions["inbox"].still_for == 0, 20)


@pytest.mark.parametrize("refused", [False, True])
async def test_a_rebalance_in_mid_batch_skips_no_record(settings, admin, refused):
    handled = set()
    working, may_end = asyncio.Event(), asyncio.Event()

    async def receive(records):
        if not working.is_set():
            working.set()
            await may_end.wait()
            if refused:
                raise Unavailable("Down.")
        handled.update(record.value for record in records)

    async def all_committed():
        return await committed(admin, settings, "inbox") == len(values)

    # Members hear of a rebalance with their heartbeat, which follows the lease.
    settings = settings.model_copy(update={"lease_seconds": 6})
    values = [b"%d" % number for number in range(BATCH_RECORDS + 100)]
    await create_topics(settings, ["ingest.first"])
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka_bootstrap) as producer:
        for number, value in enumerate(values):
            await producer.send(f"{settings.topic_prefix}.ingest.first", value, partition=number % 2)
    first, second = KafkaBus(settings, "sample"), KafkaBus(settings, "sample")
    for bus in (first, second):
        bus.subscribe_inbox(Inbox("ingest.{organization}", receive))
    async with running([first.run]):
        await working.wait()
        async with running([second.run]):
            await until(lambda: len(first.subscriptions["inbox"].subscriber.consumer.assignment()) == 1)
            may_end.set()
            await until(all_committed)
    assert handled == set(values)


@pytest.mark.long
async def test_a_fetch_that_arrives_damaged_costs_no_record_of_another_partition(settings, admin, monkeypatch):
    handled = set()
    fetches = []

    async def receive(records):
        handled.update(record.origin for record in records)

    async def all_committed():
        return await committed(admin, settings, "inbox") == 2

    def damage_the_second(fetched):
        if fetched:
            fetches.append(fetched)
        return MemoryRecords(fetched.replace(b"turn", b"torn") if len(fetches) == 2 else fetched)

    await create_topics(settings, ["ingest.first"])
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka_bootstrap) as producer:
        for partition in (0, 1):
            await producer.send_and_wait(f"{settings.topic_prefix}.ingest.first", b"turn", partition=partition)
    bus = KafkaBus(settings, "sample")
    bus.subscribe_inbox(Inbox("ingest.{organization}", receive))
    monkeypatch.setattr("aiokafka.consumer.fetcher.MemoryRecords", damage_the_second)
    async with running([bus.run]):
        await until(all_committed)
    assert len(fetches) > 2
    assert len(handled) == 2


async def test_starting_while_kafka_is_down_leaves_no_client_open(caplog, recwarn):
    bus = KafkaBus(Settings(kafka_bootstrap=f"127.0.0.1:{free_port()}"), "sample")
    bus.subscribe(SimpleNamespace(topics=TOPICS, consume=print))
    async with running([bus.run]):
        await until(lambda: caplog.text.count("Kafka is not available") > 1)
    gc.collect()
    assert "Unclosed AIOKafka" not in f"{caplog.text} {[str(warning.message) for warning in recwarn]}"
