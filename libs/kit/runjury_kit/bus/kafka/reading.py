"""One subscription to an inbox's topics, those that are created later included.

It has a client of its own, because it alone must list the cluster's topics every few seconds.
"""

import re
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError, KafkaError

from runjury_kit.bus.inbox import Inbox, InboxRecord
from runjury_kit.bus.kafka.connection import client_options, membership, unavailable
from runjury_kit.bus.kafka.header_names import tolerate_any_header_name
from runjury_kit.bus.kafka.subscription import Subscription
from runjury_kit.bus.outbox import BATCH_BYTES
from runjury_kit.loops import repeat, until_available
from runjury_kit.settings import Settings
from runjury_kit.telemetry import metrics

NEW_TOPICS_MS = 3000


async def read_inbox(settings: Settings, service: str, inbox: Inbox, subscription: Subscription | None = None) -> None:
    """Until cancelled. After a failure a new client goes on from the offsets that were committed."""
    tolerate_any_header_name()
    subscription = subscription or Subscription(service, "inbox")
    before, after = map(re.escape, f"{settings.topic_prefix}.{inbox.topic}".split("{organization}"))
    topics = re.compile(f"^{before}([a-z0-9][a-z0-9_-]*){after}$")

    async def read() -> None:
        consumer = AIOKafkaConsumer(
            **client_options(settings),
            client_id=f"runjury-{service}",
            group_id=f"{settings.topic_prefix}.{service}.inbox",
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            fetch_max_bytes=BATCH_BYTES,
            metadata_max_age_ms=NEW_TOPICS_MS,
            **membership(settings),
        )
        try:
            consumer.subscribe(pattern=topics.pattern)
            await consumer.start()
            while True:
                await _hand_over(consumer, subscription, topics, inbox)
        except KafkaError as error:
            raise unavailable(error) from error
        finally:
            await consumer.stop()

    await repeat(read, 0)


async def _hand_over(
    consumer: AIOKafkaConsumer, subscription: Subscription, topics: re.Pattern[str], inbox: Inbox
) -> None:
    fetched = await subscription.poll(consumer)
    records = [
        InboxRecord(topics.sub(r"\1", r.topic), f"{r.topic}[{r.partition}]@{r.offset}", r.timestamp, r.headers, r.value)
        for r in fetched
    ]

    async def attempt() -> None:
        subscription.moved()
        await inbox.receive(records)

    if records:
        await until_available(attempt)
        metrics.events_handled.add(len(records), {"service": subscription.service, "topic": subscription.topic})
        # A partition that has passed to another member meanwhile is read again there.
        with suppress(CommitFailedError, IllegalStateError):
            await consumer.commit({TopicPartition(r.topic, r.partition): r.offset + 1 for r in fetched})
