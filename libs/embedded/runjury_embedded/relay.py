"""Hands outbox rows straight to the handlers. A row is deleted only once everything it caused has been handled."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from runjury_erasure.consumer import ErasingConsumer
from runjury_kit.bus.outbox import Message, Outbox, is_full
from runjury_kit.database import Database
from runjury_kit.loops import repeat

IDLE_SECONDS = 5
FINISH_SECONDS = 10


class Relay:
    def __init__(self, db: Database, batch_seconds: float) -> None:
        self._db = db
        self._batch_seconds = batch_seconds
        self._relaying: dict[Outbox, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.consumers: list[ErasingConsumer] = []

    async def publish(self, messages: Sequence[Message]) -> None:
        for topic in dict.fromkeys(message.topic for message in messages):
            batch = [message for message in messages if message.topic == topic]
            for consumer in self.consumers:
                if topic in consumer.topics:
                    await consumer.consume(topic, batch)

    async def run(self, outbox: Outbox) -> None:
        await repeat(lambda: self.relay_batch(outbox), IDLE_SECONDS, outbox.filled, self._batch_seconds)

    async def finish(self, outbox: Outbox) -> None:
        """Let a batch under way end, and relay one more. Whatever is left waits for the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(FINISH_SECONDS):
                await self.relay_batch(outbox)

    async def relay_batch(self, outbox: Outbox) -> bool:
        """Says whether more is likely to be waiting."""
        async with self._relaying[outbox]:
            if batch := await self._db.read(outbox.oldest):
                await self.publish(list(batch.values()))
                await self._db.write(lambda connection: outbox.remove(connection, list(batch)))
        return is_full(batch.values())
