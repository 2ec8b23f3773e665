"""The local broker does what the services rely on, through the client that they use."""

import asyncio
import uuid

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import UnknownTopicOrPartitionError

from deploy.local.kafka import Kafka
from tests.support.servers import own_server


async def new_topic(bootstrap, partitions=1):
    name = f"test-{uuid.uuid4().hex}"
    admin = AIOKafkaAdminClient(bootstrap_servers=bootstrap)
    await admin.start()
    try:
        await admin.create_topics([NewTopic(name, partitions, 1)])
    finally:
        await admin.close()
    return name


async def publish(bootstrap, topic, *values):
    async with AIOKafkaProducer(bootstrap_servers=bootstrap, enable_idempotence=True) as producer:
        for value in values:
            await producer.send_and_wait(topic, value)


def member(bootstrap, topic):
    return AIOKafkaConsumer(
        topic,
        bootstrap_servers=bootstrap,
        group_id=topic,
        auto_offset_reset="earliest",
        enable_auto_commit=False,
        heartbeat_interval_ms=100,
    )


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.05)


async def test_a_group_resumes_after_its_last_commit(kafka_bootstrap):
    topic = await new_topic(kafka_bootstrap)
    await publish(kafka_bootstrap, topic, b"first", b"second")

    async with member(kafka_bootstrap, topic) as consumer:
        first = await consumer.getone()
        await consumer.commit({TopicPartition(topic, 0): first.offset + 1})
    async with member(kafka_bootstrap, topic) as consumer:
        second = await consumer.getone()

    assert (first.value, second.value) == (b"first", b"second")


async def test_partitions_move_as_members_join_and_leave(kafka_bootstrap):
    topic = await new_topic(kafka_bootstrap, partitions=2)

    async with member(kafka_bootstrap, topic) as staying:
        async with member(kafka_bootstrap, topic) as leaving:
            await until(lambda: len(staying.assignment()) == len(leaving.assignment()) == 1)
            assert staying.assignment() != leaving.assignment()
        await until(lambda: len(staying.assignment()) == 2)


async def test_publishing_to_an_unknown_topic_does_not_create_it(kafka_bootstrap):
    async with AIOKafkaProducer(bootstrap_servers=kafka_bootstrap, request_timeout_ms=2000) as producer:
        with pytest.raises(UnknownTopicOrPartitionError):
            await producer.send_and_wait(f"test-{uuid.uuid4().hex}", b"lost")


@pytest.mark.long
async def test_records_survive_a_stop_and_a_crash_and_nothing_outlives_the_broker():
    with own_server(Kafka) as kafka:
        topic = await new_topic(kafka.bootstrap)
        for value, end in [(b"before the stop", kafka.stop), (b"before the crash", kafka.crash)]:
            await publish(kafka.bootstrap, topic, value)
            end()
            assert not kafka.running
            kafka.start()
        async with member(kafka.bootstrap, topic) as consumer:
            values = [(await consumer.getone()).value for _ in range(2)]

    assert values == [b"before the stop", b"before the crash"]
    assert not kafka.running
    assert not kafka.folder.exists()
