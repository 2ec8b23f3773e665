"""Creating topics, and keeping their settings fit for the events."""

from collections.abc import Iterable

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code

from runjury_kit.bus.kafka.connection import client_options, record_bytes, unavailable
from runjury_kit.database.schema import TOPIC_RETENTION
from runjury_kit.settings import Settings

_SET_ON_THE_TOPIC = 1
_LIFETIME = {
    "retention.ms": str(int(TOPIC_RETENTION.total_seconds() * 1000)),
    # Kafka deletes whole segments, and by default one takes records for 7 days, which would double their life.
    "segment.ms": str(6 * 3600 * 1000),
}


async def create_topics(settings: Settings, topics: Iterable[str]) -> None:
    """Create those that are missing, with up to three replicas, and make the others take the largest event."""
    names = [f"{settings.topic_prefix}.{topic}" for topic in topics]
    configs = {"max.message.bytes": str(record_bytes(settings)), **_LIFETIME}
    admin = AIOKafkaAdminClient(**client_options(settings))
    try:
        await admin.start()
        replicas = min(3, len((await admin.describe_cluster())["brokers"]))
        wanted = [NewTopic(name, settings.kafka_partitions, replicas, topic_configs=configs) for name in names]
        for name, code, *_ in (await admin.create_topics(wanted)).topic_errors:
            if for_code(code) is TopicAlreadyExistsError:
                await _bring_up_to_date(admin, name, record_bytes(settings))
            elif code:
                raise for_code(code)
    except KafkaError as error:
        raise unavailable(error) from error
    finally:
        await admin.close()


async def _bring_up_to_date(admin: AIOKafkaAdminClient, topic: str, largest: int) -> None:
    """An event that its topic refuses would block an outbox for good. What else the operator has set stays."""
    [described] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    [(*_, entries)] = described.resources
    # Altering resets whatever it leaves out.
    kept = {name: value for name, value, _, source, *_ in entries if source == _SET_ON_THE_TOPIC}
    wanted = _LIFETIME | kept
    if any(name == "max.message.bytes" and int(value) < largest for name, value, *_ in entries):
        wanted["max.message.bytes"] = str(largest)
    if wanted != kept:
        [altered] = await admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, wanted)])
        if code := altered.resources[0][0]:
            raise for_code(code)
