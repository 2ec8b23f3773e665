"""A service's link to Kafka: the outbox relay and the batch subscribers."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from aiokafka import ConsumerRecord
from faststream.kafka import KafkaBroker, Topic

from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import JudgementRequested, OutcomesRecorded
from runjury_contracts.events.recorded import TurnGraded, TurnRecorded
from runjury_kit.bus.consumer import Consumer
from runjury_kit.bus.inbox import Inbox, InboxRecord
from runjury_kit.bus.kafka.cluster import (
    RETRY_MS,
    brokers,
    security,
    token_provider,
    unavailable,
)
from runjury_kit.bus.kafka.header_names import tolerate_any_header_name
from runjury_kit.bus.kafka.producer import Producer
from runjury_kit.bus.kafka.subscription import Subscription
from runjury_kit.bus.messages import Message, records_of
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.loops import repeat, until_available
from runjury_kit.settings import Settings
from runjury_kit.telemetry import metrics

log = logging.getLogger(__name__)
# FastStream warns that a broker which only consumes creates no topics. Nor should it: `runjury migrate` does.
log.addFilter(lambda record: "consumer-only mode" not in record.getMessage())
_BUSY_TOPICS = {event.topic for event in (TurnRecorded, TurnGraded, JudgementRequested, OutcomesRecorded)}
# FastStream polls for `batch_timeout_ms`, and after an empty poll sleeps as long again, deaf to what arrives.
# A fetch ends when a record comes, but one that is waiting holds up the partitions that it left out.
_BUSY = {"batch_timeout_ms": 40, "fetch_max_wait_ms": 500}
_QUIET = {"batch_timeout_ms": 200, "fetch_max_wait_ms": 3000}
NEW_TOPICS_MS = 3000
NEW_LEADERS_MS = 5000
"""A leader that is cut off from the other brokers goes on telling its readers that nothing is new, with no error."""
WATCH_SECONDS = 10
LEFTOVER_SECONDS = 3
"""How often a relay looks for rows that another replica wrote and did not send. Its own wake it at once."""


class KafkaBus:
    def __init__(self, settings: Settings, service: str) -> None:
        self._settings = settings
        self._service = service
        self._started = asyncio.Event()
        self._producer = Producer(settings, service)
        self._brokers: list[KafkaBroker] = []
        self._broker = self._add_broker(metadata_max_age_ms=NEW_LEADERS_MS)
        self.subscriptions: dict[str, Subscription[Any]] = {}

    def subscribe(self, consumer: Consumer) -> None:
        for topic in consumer.topics:
            subscription = Subscription(
                self._service, topic, partial(_as_message, topic), partial(consumer.consume, topic)
            )
            # FastStream would create a missing topic, with one partition and too small a limit.
            name = Topic(f"{self._settings.topic_prefix}.{topic}", declare=False)
            self._register(subscription, self._broker, name, **(_BUSY if topic in _BUSY_TOPICS else _QUIET))

    def subscribe_inbox(self, inbox: Inbox) -> None:
        """Read every organization's topic, those that are created later included."""
        tolerate_any_header_name()
        before, after = map(re.escape, f"{self._settings.topic_prefix}.{inbox.topic}".split("{organization}"))
        names = re.compile(f"^{before}([a-z0-9][a-z0-9_-]*){after}$")

        def read(record: ConsumerRecord) -> InboxRecord:
            organization = names.sub(r"\1", record.topic)
            return InboxRecord(organization, _origin(record), record.timestamp, record.headers, record.value)

        async def handle(records: list[InboxRecord]) -> None:
            await inbox.receive(records)
            metrics.events_handled.add(len(records), {"service": self._service, "topic": "inbox"})

        # A broker of its own, so that no other client lists the cluster's topics every few seconds.
        broker = self._add_broker(metadata_max_age_ms=NEW_TOPICS_MS)
        subscription = Subscription(self._service, "inbox", read, handle)
        self._register(subscription, broker, pattern=names.pattern, isolation_level="read_committed", **_BUSY)

    def stalled(self) -> list[str]:
        """The topics whose readers have stood still for too long."""
        return [topic for topic, one in self.subscriptions.items() if one.still_for > self._settings.stall_seconds]

    async def watch(self) -> None:
        """Measure lag until cancelled. Time without Kafka is no stall, since a restart would not bring it back."""

        async def look() -> None:
            if not await self.reachable():
                for subscription in self.subscriptions.values():
                    subscription.moved()
            await asyncio.gather(*(subscription.measure() for subscription in self.subscriptions.values()))

        await repeat(look, min(WATCH_SECONDS, self._settings.stall_seconds / 4))

    async def run(self) -> None:
        """Connect, however long Kafka is away, and then consume until cancelled."""
        try:
            for broker in self._brokers:
                await until_available(partial(_start, broker, self._settings))
                # The service's own comes first. Publishing must not wait for an inbox that cannot join its group.
                self._started.set()
            await asyncio.Future()
        finally:
            # Without Kafka these never return. What is unconfirmed is still in an outbox, or not yet committed.
            with suppress(TimeoutError):
                async with asyncio.timeout(7):
                    await asyncio.gather(*(broker.stop() for broker in self._brokers), self._producer.aclose())

    async def publish(self, events: Sequence[Event]) -> None:
        """Return once the brokers have every event."""
        await self.send(records_of(events))

    async def send(self, messages: Sequence[Message]) -> None:
        await self._started.wait()
        await self._producer.send(messages)

    async def reachable(self) -> bool:
        return self._started.is_set() and await self._producer.reachable()

    async def relay(self, db: PostgresDatabase, outbox: Outbox) -> None:
        """Move outbox rows to Kafka. A crash between the two steps sends a batch twice, and never loses one."""

        async def relay_batch() -> bool:
            async with db.transaction() as connection:
                batch = await connection.run_sync(outbox.oldest)
                if batch.ids:
                    await self.send(batch.messages)
                    await connection.run_sync(outbox.remove, batch.ids)
            return batch.is_full

        await self._started.wait()
        await repeat(relay_batch, LEFTOVER_SECONDS, outbox.filled, self._settings.batch_seconds)

    def _add_broker(self, **options: Any) -> KafkaBroker:
        broker = KafkaBroker(
            brokers(self._settings),
            security=security(self._settings),
            sasl_oauth_token_provider=token_provider(self._settings),
            client_id=f"runjury-{self._service}",
            request_timeout_ms=15_000,
            retry_backoff_ms=RETRY_MS,
            graceful_timeout=5,
            consumer_only=True,
            logger=log,
            log_level=logging.DEBUG,
            apply_types=False,
            serializer=None,
            **options,
        )
        self._brokers.append(broker)
        return broker

    def _register(self, subscription: Subscription[Any], broker: KafkaBroker, *topics: Topic, **options: Any) -> None:
        # A broker refuses sessions shorter than 6 s.
        session_ms = max(6000, int(self._settings.lease_seconds * 1000))
        subscription.register(
            broker,
            *topics,
            group_id=f"{self._settings.topic_prefix}.{self._service}.{subscription.topic}",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(3000, session_ms // 4),
            **options,
        )
        self.subscriptions[subscription.topic] = subscription


async def _start(broker: KafkaBroker, settings: Settings) -> None:
    try:
        await broker.start()
    except Exception as error:
        await broker.stop()
        raise unavailable(error, settings) from error


def _as_message(topic: str, record: ConsumerRecord) -> Message:
    return Message(topic, "", record.value or b"", _origin(record))


def _origin(record: ConsumerRecord) -> str:
    return f"{record.topic}[{record.partition}]@{record.offset}"
