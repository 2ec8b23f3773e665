"""Reading a topic, in a way that shows how far behind the reader is and whether it has stalled."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from aiokafka.errors import ConsumerStoppedError, IllegalStateError, KafkaError

from runjury_kit.bus.outbox import BATCH_RECORDS
from runjury_kit.database.postgres import on_progress
from runjury_kit.telemetry import metrics

POLL_MS = 1000
PATIENCE_SECONDS = 10


class Subscription:
    """It moves when it asks for records and gets some, or gets none because there are none.

    A handler that hangs never asks again, and a client whose fetching has died gets none while there are some. A
    batch that is refused during an outage is fetched again, which is moving: a restart would not help. So is
    each transaction of a handler that needs many, such as a large erasure's.
    """

    def __init__(self, service: str, topic: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.service, self.topic, self._clock = service, topic, clock
        self._client: AIOKafkaConsumer | None = None
        self._in_hand = self._unread = 0
        self._moved_at = clock()

    @property
    def still_for(self) -> float:
        return self._clock() - self._moved_at

    def moved(self) -> None:
        self._moved_at = self._clock()

    async def poll(self, client: AIOKafkaConsumer) -> tuple[ConsumerRecord, ...]:
        """It returns as soon as there are records. The former ones are taken to be handled, or given back."""
        self._client, self._in_hand = client, 0
        records = tuple(chain(*(await client.getmany(timeout_ms=POLL_MS, max_records=BATCH_RECORDS)).values()))
        self._in_hand = len(records)
        on_progress.set(self.moved)
        if records or not self._unread:
            self.moved()
        return records

    async def measure(self) -> None:
        """Ask the brokers where this process's partitions end. The client's own idea is as stale as the client."""
        lag = None
        with suppress(KafkaError, IllegalStateError, ConsumerStoppedError, TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                if client := self._client:
                    ends = await client.end_offsets(list(client.assignment()))
                    self._unread = sum([max(0, end - await client.position(part)) for part, end in ends.items()])
                    lag = self._unread + self._in_hand
        metrics.consumer_lag.set(lag, service=self.service, topic=self.topic)
