"""A service's link to three brokers: how many hold a topic, and what happens when one is gone."""

import asyncio
from types import SimpleNamespace

import pytest
from confluent_kafka.admin import AdminClient, ConfigResource

from runjury_base.problems import Unavailable
from runjury_kit.bus.kafka.broker import KafkaBus
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.bus.messages import Message
from runjury_kit.loops import running, until_available
from runjury_kit.settings import Settings
from tests.faults.servers import KafkaCluster
from tests.libs.kit.sample import until
from tests.support.api import eventually
from tests.support.servers import own_server

pytestmark = pytest.mark.timeout(500)


def admin_of(bootstrap):
    return AdminClient({"bootstrap.servers": bootstrap, "enable.metrics.push": False, "log_level": 0})


@pytest.fixture(scope="module")
def shared_cluster():
    with own_server(KafkaCluster) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.start()
    for broker in shared_cluster.brokers:
        eventually(lambda at=broker.bootstrap: len(admin_of(at).list_topics(timeout=30).brokers) == 3)
    return shared_cluster


@pytest.mark.parametrize("fault", ["cut_off", pytest.param("frozen", marks=pytest.mark.full_form)])
async def test_records_are_sent_and_read_without_a_leader_that_gives_no_error(cluster, fault):
    settings = Settings(kafka_bootstrap=cluster.bootstrap, kafka_partitions=1, topic_prefix=fault.replace("_", "-"))
    await create_topics(settings, ["notes"])
    read = []

    async def consume(_topic, messages):
        read.extend(message.payload for message in messages)

    async def pass_on(payload):
        await until_available(lambda: bus.send([Message("notes", "", payload)]))
        await until(lambda: payload in read, within=150)

    bus = KafkaBus(settings, "sample")
    bus.subscribe(SimpleNamespace(topics=["notes"], consume=consume))
    async with running([bus.run, bus.watch]), asyncio.timeout(240):
        await pass_on(b"before")
        [topic] = admin_of(cluster.bootstrap).list_topics(f"{settings.topic_prefix}.notes", timeout=30).topics.values()
        [leader] = [one for one in cluster.brokers if one.node == topic.partitions[0].leader]
        with getattr(cluster, fault)(leader):
            await pass_on(b"meanwhile")

    assert set(read) == {b"before", b"meanwhile"}


async def test_a_topic_gets_three_replicas_though_a_broker_is_down_and_one_with_fewer_is_named(cluster):
    lost, *others = cluster.brokers
    bootstrap = ",".join(broker.bootstrap for broker in others)
    admin = admin_of(bootstrap)
    settings = Settings(kafka_bootstrap=bootstrap, kafka_partitions=2)
    await create_topics(settings.model_copy(update={"kafka_replicas": 2}), ["thin"])
    lost.crash()
    eventually(lambda: len(admin.list_topics(timeout=30).brokers) == 2)

    await create_topics(settings, ["later"])

    partitions = eventually(lambda: admin.list_topics("runjury.later", timeout=30).topics["runjury.later"].partitions)
    assert [len(partition.replicas) for partition in partitions.values()] == [3, 3]
    [described] = admin.describe_configs([ConfigResource("topic", "runjury.later")]).values()
    assert described.result(30)["min.insync.replicas"].value == "2"
    with pytest.raises(Unavailable, match=r"fewer than 3 replicas: runjury\.thin\. "):
        await create_topics(settings, ["later", "thin"])
    with pytest.raises(Unavailable, match="too few brokers for 4 replicas"):
        await create_topics(settings.model_copy(update={"kafka_replicas": 4}), ["wide"])
