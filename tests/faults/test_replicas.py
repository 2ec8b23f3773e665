"""How many brokers hold a topic."""

import pytest
from confluent_kafka.admin import AdminClient, ConfigResource

from runjury_base.problems import Unavailable
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.settings import Settings
from tests.faults.servers import KafkaCluster
from tests.support.api import eventually
from tests.support.servers import own_server

pytestmark = pytest.mark.timeout(500)


async def test_a_topic_gets_three_replicas_though_a_broker_is_down_and_one_with_fewer_is_named():
    with own_server(KafkaCluster) as cluster:
        lost, *others = cluster.brokers
        bootstrap = ",".join(broker.bootstrap for broker in others)
        admin = AdminClient({"bootstrap.servers": bootstrap, "enable.metrics.push": False, "log_level": 0})
        settings = Settings(kafka_bootstrap=bootstrap, kafka_partitions=2)
        await create_topics(settings.model_copy(update={"kafka_replicas": 2}), ["thin"])
        lost.crash()
        eventually(lambda: len(admin.list_topics(timeout=30).brokers) == 2)

        await create_topics(settings, ["later"])

        partitions = eventually(
            lambda: admin.list_topics("runjury.later", timeout=30).topics["runjury.later"].partitions
        )
        assert [len(partition.replicas) for partition in partitions.values()] == [3, 3]
        [described] = admin.describe_configs([ConfigResource("topic", "runjury.later")]).values()
        assert described.result(30)["min.insync.replicas"].value == "2"
        with pytest.raises(Unavailable, match=r"fewer than 3 replicas: runjury\.thin\. "):
            await create_topics(settings, ["later", "thin"])
        with pytest.raises(Unavailable, match="too few brokers for 4 replicas"):
            await create_topics(settings.model_copy(update={"kafka_replicas": 4}), ["wide"])
