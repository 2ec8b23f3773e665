"""Creating topics whose settings fit the events, and that outlive a broker."""

from collections.abc import Iterable

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import (
    InvalidReplicationFactorError,
    KafkaError,
    TopicAlreadyExistsError,
    for_code,
)

from runjury_base.problems import Unavailable
from runjury_contracts.turns.published import TurnCompleted
from runjury_kit.bus.kafka.cluster import client_options, record_bytes, unavailable
from runjury_kit.database.schema import TOPIC_RETENTION
from runjury_kit.settings import Settings

_REPLICAS = 3
_IN_SYNC = "min.insync.replicas"
_SET_ON_THE_TOPIC = 1
_LIFETIME = {
    "retention.ms": str(int(TOPIC_RETENTION.total_seconds() * 1000)),
    # Kafka deletes whole segments, and by default one takes records for 7 days, which would double their life.
    "segment.ms": str(6 * 3600 * 1000),
}


async def create_topics(settings: Settings, topics: Iterable[str]) -> None:
    """Create the missing ones, and bring the others up to date. Raises Unavailable, also for too few replicas."""
    configs = {f"{settings.topic_prefix}.{topic}": _configs(settings, topic) for topic in topics}
    admin = AIOKafkaAdminClient(**client_options(settings))
    try:
        await admin.start()
        described = await admin.describe_topics()
        holders = {one["topic"]: [partition["replicas"] for partition in one["partitions"]] for one in described}
        replicas = settings.kafka_replicas or await _replicas_for(admin, holders.values())
        thin = [name for name in configs if any(len(brokers) < replicas for brokers in holders.get(name, ()))]
        if thin:
            raise Unavailable(
                f"These topics have fewer than {replicas} replicas: {', '.join(thin)}. Add replicas with Kafka's "
                "kafka-reassign-partitions, or accept fewer in RUNJURY_KAFKA_REPLICAS."
            )
        in_sync = min(2, max(1, replicas - 1))
        wanted = [
            NewTopic(name, settings.kafka_partitions, replicas, topic_configs=own | {_IN_SYNC: str(in_sync)})
            for name, own in configs.items()
        ]
        for name, code, *_ in (await admin.create_topics(wanted)).topic_errors:
            if for_code(code) is TopicAlreadyExistsError:
                await _bring_up_to_date(admin, name, {"max.message.bytes": record_bytes(settings), _IN_SYNC: in_sync})
            elif for_code(code) is InvalidReplicationFactorError:
                raise Unavailable(
                    f"Kafka has too few brokers for {replicas} replicas. Start those that are down, or accept fewer "
                    "in RUNJURY_KAFKA_REPLICAS."
                )
            elif code:
                raise for_code(code)
    except KafkaError as error:
        raise unavailable(error, settings) from error
    finally:
        await admin.close()


async def _replicas_for(admin: AIOKafkaAdminClient, topics: Iterable[list[list[int]]]) -> int:
    """One for a cluster of one broker. A broker that is down is not listed, but its partitions still name it."""
    known = {broker["node_id"] for broker in (await admin.describe_cluster())["brokers"]}
    known.update(broker for partitions in topics for brokers in partitions for broker in brokers)
    return 1 if len(known) == 1 else _REPLICAS


def _configs(settings: Settings, topic: str) -> dict[str, str]:
    """Of a new topic. Brokers compress what publishers send, and our own batches are compressed already."""
    configs = {"max.message.bytes": str(record_bytes(settings)), **_LIFETIME}
    if topic.startswith(TurnCompleted.topic.format(organization="")):
        configs["compression.type"] = "zstd"
    return configs


async def _bring_up_to_date(admin: AIOKafkaAdminClient, topic: str, at_least: dict[str, int]) -> None:
    """Raises the settings in `at_least`. What else the operator has set stays."""
    [described] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    [(*_, entries)] = described.resources
    # Altering resets whatever it leaves out.
    kept = {name: value for name, value, _, source, *_ in entries if source == _SET_ON_THE_TOPIC}
    wanted = _LIFETIME | kept
    for name, value, *_ in entries:
        if name in at_least and int(value) < at_least[name]:
            wanted[name] = str(at_least[name])
    if wanted != kept:
        [altered] = await admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, wanted)])
        if code := altered.resources[0][0]:
            raise for_code(code)
