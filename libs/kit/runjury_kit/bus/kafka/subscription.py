"""One FastStream subscriber: how it reads batches, how far behind it is, and whether it has stalled."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from aiokafka import ConsumerRebalanceListener, ConsumerRecord
from aiokafka.errors import CommitFailedError, ConsumerStoppedError, IllegalStateError, KafkaError
from faststream import AckPolicy, StreamMessage
from faststream.exceptions import NackMessage
from faststream.kafka import KafkaBroker, Topic
from faststream.kafka.message import KafkaAckableMessage

from runjury_kit.bus.outbox import BATCH_BYTES, BATCH_RECORDS
from runjury_kit.database.postgres import on_progress
from runjury_kit.loops import Backoff
from runjury_kit.telemetry import metrics

Item = TypeVar("Item")
MEASURE_TIMEOUT_SECONDS = 10


class _RecordBatch(KafkaAckableMessage):
    async def ack(self) -> None:
        # A partition that has passed to another member meanwhile is read again there.
        with suppress(CommitFailedError, IllegalStateError):
            await super().ack()


class Subscription(ConsumerRebalanceListener, Generic[Item]):  # type: ignore[misc]
    """Gives `handle` batches of what `read` makes of each record, and commits a batch once it has been handled.

    It stands still while it has something to do and does not move: its handler hangs, its client fetches nothing while
    records wait, or it cannot join its group. Trying a batch again during an outage is moving, since a restart would
    not help. So is each transaction of a handler that needs many, such as a large erasure's.
    """

    def __init__(
        self,
        service: str,
        topic: str,
        read: Callable[[ConsumerRecord], Item],
        handle: Callable[[list[Item]], Awaitable[None]],
    ) -> None:
        self.service = service
        self.topic = topic
        self._read = read
        self._handle = handle
        self._backoff = Backoff()
        self._joining = True
        self._in_hand = 0
        self._unread = 0
        self._undelivered = 0
        self._moved_at = time.monotonic()

    def register(self, broker: KafkaBroker, *topics: Topic, **options: Any) -> None:
        """Subscribe. `options` are FastStream's, and name at least the group."""
        self.subscriber = broker.subscriber(
            *topics,
            batch=True,
            max_records=BATCH_RECORDS,
            fetch_max_bytes=BATCH_BYTES,
            # The default commits before the work, and loses records in a crash.
            ack_policy=AckPolicy.NACK_ON_ERROR,
            auto_offset_reset="earliest",
            listener=self,
            key_deserializer=self._count_unpacked,
            parser=self._parse,
            decoder=self._decode,
            **options,
        )
        self.subscriber(self._receive)

    @property
    def still_for(self) -> float:
        return time.monotonic() - self._moved_at if self._has_work else 0

    def moved(self) -> None:
        self._moved_at = time.monotonic()

    def on_partitions_revoked(self, revoked: object) -> None:
        self._start_clock()
        self._joining = True

    def on_partitions_assigned(self, assigned: object) -> None:
        self._joining = False

    async def measure(self) -> None:
        """Ask the brokers where this process's partitions end. The client's own idea is as stale as the client."""
        lag = None
        with suppress(KafkaError, IllegalStateError, ConsumerStoppedError, TimeoutError):
            async with asyncio.timeout(MEASURE_TIMEOUT_SECONDS):
                if client := self.subscriber.consumer:
                    # A client that is still starting has no partitions, and cannot be asked anything.
                    partitions = list(client.assignment())
                    ends = await client.end_offsets(partitions) if partitions else {}
                    unread = [max(0, end - await client.position(partition)) for partition, end in ends.items()]
                    self._start_clock()
                    self._unread = sum(unread)
                    lag = self._unread + self._in_hand
        metrics.consumer_lag.set(lag, service=self.service, topic=self.topic)

    @property
    def _has_work(self) -> bool:
        return bool(self._joining or self._in_hand or self._unread)

    def _start_clock(self) -> None:
        """Time that was spent with nothing to do does not count as standing still."""
        if not self._has_work:
            self.moved()

    def _count_unpacked(self, _key: bytes | None) -> None:
        self._undelivered += 1

    async def _rewind(self) -> None:
        """At a damaged record aiokafka drops what it had unpacked of other partitions. A commit would skip that."""
        client = self.subscriber.consumer
        assert client
        for partition in client.assignment():
            if (offset := await client.committed(partition)) is None:
                await client.seek_to_beginning(partition)
            else:
                client.seek(partition, offset)
        self._undelivered = 0

    async def _parse(self, records: tuple[ConsumerRecord, ...]) -> _RecordBatch:
        """FastStream's own parser decodes headers, and loses the whole batch to one that is empty or not UTF-8."""
        return _RecordBatch(raw_message=records, body=b"", consumer=self.subscriber.consumer)

    async def _decode(self, batch: StreamMessage[Any]) -> list[Item]:
        """Bodies stay bytes. The handler validates each by itself, so that a bad one does not fail its batch."""
        return [self._read(record) for record in batch.raw_message]

    async def _receive(self, items: list[Item]) -> None:
        self._in_hand = len(items)
        self._undelivered -= len(items)
        self.moved()
        on_progress.set(self.moved)
        try:
            if self._undelivered:
                await self._rewind()
            else:
                await self._handle(items)
        except Exception as error:
            # FastStream would deliver the batch again with no pause.
            await self._backoff.wait(error)
            raise NackMessage from error
        else:
            self._backoff.reset()
        finally:
            self._in_hand = 0
            self.moved()
