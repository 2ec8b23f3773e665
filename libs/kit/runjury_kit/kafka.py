"""Events over Kafka: the topics, the outbox relay and the batch subscribers."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code
from faststream import AckPolicy, Context
from faststream.exceptions import NackMessage
from faststream.kafka import KafkaBroker

from runjury_contracts.problems import Unavailable
from runjury_kit.consumer import Consumer
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.loops import Backoff, persist, repeat
from runjury_kit.outbox import BATCH_BYTES, BATCH_RECORDS, GATHER_SECONDS, Message, Outbox, is_full
from runjury_kit.schema import TOPIC_RETENTION
from runjury_kit.settings import Settings

log = logging.getLogger(__name__)
_HEADERS = {"content-type": "application/cloudevents+json"}


def _record_bytes(settings: Settings) -> int:
    """The largest event, with room for Kafka's framing."""
    return settings.max_event_bytes + 256 * 1024


def brokers(settings: Settings) -> list[str]:
    return settings.require("kafka_bootstrap").replace(",", " ").split()


def session_ms(settings: Settings) -> int:
    """A broker refuses sessions shorter than 6 s."""
    return max(6000, int(settings.lease_seconds * 1000))


def unavailable(error: Exception) -> Unavailable:
    return Unavailable(f"Kafka is not available ({type(error).__name__}).")


async def create_topics(settings: Settings, topics: Iterable[str]) -> None:
    """Create those that are missing, with up to three replicas. A subscriber would create them with one partition."""
    names = [f"{settings.topic_prefix}.{topic}" for topic in topics]
    configs = {
        "max.message.bytes": str(_record_bytes(settings)),
        "retention.ms": str(int(TOPIC_RETENTION.total_seconds() * 1000)),
    }
    admin = AIOKafkaAdminClient(bootstrap_servers=brokers(settings))
    try:
        await admin.start()
        replicas = min(3, len((await admin.describe_cluster())["brokers"]))
        wanted = [NewTopic(name, settings.kafka_partitions, replicas, topic_configs=configs) for name in names]
        for _name, code, *_ in (await admin.create_topics(wanted)).topic_errors:
            if code and for_code(code) is not TopicAlreadyExistsError:
                raise for_code(code)
    except KafkaError as error:
        raise unavailable(error) from error
    finally:
        await admin.close()


class KafkaBus:
    def __init__(self, settings: Settings, service: str) -> None:
        self._settings, self._service = settings, service
        self._started = asyncio.Event()
        self._broker = KafkaBroker(
            brokers(settings),
            client_id=f"runjury-{service}",
            enable_idempotence=True,
            max_request_size=_record_bytes(settings),
            max_batch_size=256 * 1024,
            request_timeout_ms=15_000,
            graceful_timeout=5,
            logger=log,
            log_level=logging.DEBUG,
        )

    def subscribe(self, consumer: Consumer) -> None:
        for topic in consumer.topics:
            self._subscribe(consumer, topic)

    async def run(self) -> None:
        """Connect, however long Kafka is away, and then consume until cancelled."""
        try:
            await persist(self._start)
            self._started.set()
            await asyncio.Future()
        finally:
            await self._broker.stop()

    async def publish(self, messages: Sequence[Message]) -> None:
        """Return once the brokers have every message."""
        await self._started.wait()
        try:
            sent = [
                await self._broker.publish(
                    message.payload,
                    f"{self._settings.topic_prefix}.{message.topic}",
                    key=message.key.encode(),
                    headers=_HEADERS,
                    no_confirm=True,
                )
                for message in messages
            ]
            await asyncio.gather(*sent)
        except KafkaError as error:
            raise unavailable(error) from error

    async def reachable(self) -> bool:
        return self._started.is_set() and await self._broker.ping(timeout=1)

    async def relay(self, db: PostgresDatabase, outbox: Outbox) -> None:
        """Move outbox rows to Kafka. A crash between the two steps sends a batch twice, and never loses one."""

        async def relay_batch() -> bool:
            async with db.transaction() as connection:
                if batch := await connection.run_sync(outbox.oldest):
                    await self.publish(list(batch.values()))
                    await connection.run_sync(outbox.remove, list(batch))
            return is_full(batch.values())

        await self._started.wait()
        await repeat(relay_batch, 1, outbox.filled, GATHER_SECONDS)

    async def _start(self) -> None:
        try:
            await self._broker.start()
        except KafkaError as error:
            await self._broker.stop()
            raise unavailable(error) from error

    def _subscribe(self, consumer: Consumer, topic: str) -> None:
        prefix, backoff = self._settings.topic_prefix, Backoff()

        @self._broker.subscriber(
            f"{prefix}.{topic}",
            group_id=f"{prefix}.{self._service}.{topic}",
            batch=True,
            # The default commits before the work, and loses records in a crash.
            ack_policy=AckPolicy.NACK_ON_ERROR,
            auto_offset_reset="earliest",
            max_records=BATCH_RECORDS,
            fetch_max_bytes=BATCH_BYTES,
            batch_timeout_ms=20,
            session_timeout_ms=session_ms(self._settings),
            heartbeat_interval_ms=1000,
            parser=_without_headers,
            decoder=_undecoded,
            no_reply=True,
        )
        async def receive(records: Annotated[Any, Context("message.raw_message")]) -> None:
            messages = [Message(topic, "", r.value or b"", f"{r.topic}[{r.partition}]@{r.offset}") for r in records]
            try:
                await consumer.consume(topic, messages)
            except Exception as error:
                # FastStream would deliver the batch again with no pause.
                await backoff.wait(error)
                raise NackMessage from error
            backoff.reset()


async def _without_headers(records: Any, parse: Any) -> Any:
    """One header that is not UTF-8 makes FastStream's parser lose the whole batch. Our events need none."""
    for record in records:
        record.headers = ()
    return await parse(records)


async def _undecoded(_message: Any) -> None:
    """Each record is validated by itself, so that one bad body does not fail its batch."""
