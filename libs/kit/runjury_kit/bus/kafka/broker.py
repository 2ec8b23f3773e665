"""A service's link to Kafka: the outbox relay and the batch subscribers."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError
from faststream import AckPolicy, Context
from faststream.exceptions import NackMessage
from faststream.kafka import KafkaBroker, Topic

from runjury_contracts.events.events import JudgementRequested, OutcomesRecorded, TurnRecorded
from runjury_kit.bus.consumer import Consumer
from runjury_kit.bus.kafka.connection import (
    RETRY_MS,
    brokers,
    client_options,
    membership,
    record_bytes,
    security,
    unavailable,
)
from runjury_kit.bus.kafka.subscription import Subscription
from runjury_kit.bus.outbox import BATCH_BYTES, Message, Outbox, is_full
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.loops import Backoff, repeat, until_available
from runjury_kit.settings import Settings

log = logging.getLogger(__name__)
_HEADERS = [("content-type", b"application/cloudevents+json")]
_BUSY_TOPICS = {event.topic for event in (TurnRecorded, JudgementRequested, OutcomesRecorded)}
WATCH_SECONDS = 10
LEFTOVER_SECONDS = 3
"""How often a relay looks for rows that another replica wrote and did not send. Its own wake it at once."""


class KafkaBus:
    def __init__(self, settings: Settings, service: str) -> None:
        self._settings, self._service = settings, service
        self._started = asyncio.Event()
        self._producer: AIOKafkaProducer | None = None
        self._connecting = asyncio.Lock()
        self._subscriptions: list[Subscription] = []
        self._broker = KafkaBroker(
            brokers(settings),
            security=security(settings),
            client_id=f"runjury-{service}",
            request_timeout_ms=15_000,
            retry_backoff_ms=RETRY_MS,
            graceful_timeout=5,
            logger=log,
            log_level=logging.DEBUG,
        )

    def subscribe(self, consumer: Consumer) -> None:
        for topic in consumer.topics:
            self._subscribe(consumer, topic)

    def watched(self, topic: str) -> Subscription:
        self._subscriptions.append(subscription := Subscription(self._service, topic))
        return subscription

    def stalled(self) -> list[str]:
        """The topics whose readers have stood still for too long."""
        return [one.topic for one in self._subscriptions if one.still_for > self._settings.stall_seconds]

    async def watch(self) -> None:
        """Until cancelled. Time without Kafka is held against no reader, since a restart would not bring it back."""

        async def look() -> None:
            if not await self.reachable():
                for subscription in self._subscriptions:
                    subscription.moved()
            await asyncio.gather(*(subscription.measure() for subscription in self._subscriptions))

        await repeat(look, min(WATCH_SECONDS, self._settings.stall_seconds / 4))

    async def run(self) -> None:
        """Connect, however long Kafka is away, and then consume until cancelled."""
        try:
            await until_available(self._start)
            self._started.set()
            await asyncio.Future()
        finally:
            # Without Kafka these never return. What is unconfirmed is still in an outbox, or not yet committed.
            with suppress(TimeoutError):
                async with asyncio.timeout(7):
                    await asyncio.gather(self._broker.stop(), self._retire(self._producer))

    async def publish(self, messages: Sequence[Message]) -> None:
        """Return once the brokers have every message."""
        await self._started.wait()
        producer = await self._connected_producer()
        try:
            sent = [
                await producer.send(
                    f"{self._settings.topic_prefix}.{message.topic}",
                    message.payload,
                    key=message.key.encode(),
                    headers=_HEADERS,
                )
                for message in messages
            ]
            await asyncio.gather(*sent)
        except KafkaError as error:
            # A failed batch leaves a gap in the producer's sequence numbers, after which brokers refuse all it sends.
            await self._retire(producer)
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
        await repeat(relay_batch, LEFTOVER_SECONDS, outbox.filled, self._settings.batch_seconds)

    async def _connected_producer(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._producer is None:
                self._producer = producer = AIOKafkaProducer(
                    **client_options(self._settings),
                    client_id=f"runjury-{self._service}",
                    enable_idempotence=True,
                    max_request_size=record_bytes(self._settings),
                    max_batch_size=256 * 1024,
                    request_timeout_ms=15_000,
                )
                try:
                    await producer.start()
                except Exception as error:
                    await self._retire(producer)
                    raise unavailable(error) from error
            return self._producer

    async def _retire(self, producer: AIOKafkaProducer | None) -> None:
        if producer is self._producer:
            self._producer = None
        if producer:
            await producer.stop()

    async def _start(self) -> None:
        try:
            await self._broker.start()
        except Exception as error:
            await self._broker.stop()
            raise unavailable(error) from error

    def _subscribe(self, consumer: Consumer, topic: str) -> None:
        prefix, backoff = self._settings.topic_prefix, Backoff()

        subscriber = self._broker.subscriber(
            # FastStream would create a missing topic, with one partition and too small a limit.
            Topic(f"{prefix}.{topic}", declare=False),
            group_id=f"{prefix}.{self._service}.{topic}",
            batch=True,
            # The default commits before the work, and loses records in a crash.
            ack_policy=AckPolicy.NACK_ON_ERROR,
            auto_offset_reset="earliest",
            fetch_max_bytes=BATCH_BYTES,
            # A fetch ends when a record comes, but one that is waiting holds up the partitions that it left out.
            fetch_max_wait_ms=500 if topic in _BUSY_TOPICS else 3000,
            **membership(self._settings),
            parser=_without_headers,
            decoder=_undecoded,
            no_reply=True,
        )
        # FastStream's own poll cannot be watched, and after an empty one it sleeps, deaf to what arrives.
        subscriber.get_msg = self.watched(topic).poll  # type: ignore[method-assign, assignment]

        @subscriber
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
