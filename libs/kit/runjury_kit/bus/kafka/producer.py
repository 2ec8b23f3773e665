"""The process's way of sending to Kafka, and of telling whether it could."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from runjury_base.problems import Unavailable
from runjury_contracts.events.recorded import TurnGraded, TurnRecorded
from runjury_kit.bus.batches import is_compressed
from runjury_kit.bus.kafka.cluster import client_options, record_bytes, unavailable
from runjury_kit.bus.messages import Message
from runjury_kit.loops import in_background
from runjury_kit.settings import Settings

PROBE_SECONDS = 1
_BATCHED_TOPICS = {TurnRecorded.topic, TurnGraded.topic}


class Producer:
    """Has one client at a time, and replaces one that fails or that its caller gives up on.

    A failed batch leaves a gap in a client's sequence numbers, after which brokers refuse all that it sends. And
    connections may go silent while new ones would work.
    """

    def __init__(self, settings: Settings, service: str) -> None:
        self._settings = settings
        self._service = service
        self._current: asyncio.Future[AIOKafkaProducer] | None = None
        self._stopping: set[asyncio.Task[None]] = set()

    async def send(self, messages: Sequence[Message]) -> None:
        """Return once the brokers have every message. Raises Unavailable."""
        async with self._client() as client:
            sent = [
                await client.send(
                    f"{self._settings.topic_prefix}.{message.topic}",
                    message.payload,
                    key=message.key.encode(),
                    headers=_headers(message),
                )
                for message in messages
            ]
            await asyncio.gather(*sent)

    async def reachable(self) -> bool:
        """The second try is a new client's."""
        return await self._answers() or await self._answers()

    async def aclose(self) -> None:
        """Without Kafka this may never return."""
        if current := self._current:
            current.cancel()
            self._retire(current)
        await asyncio.gather(*self._stopping)

    async def _answers(self) -> bool:
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(PROBE_SECONDS), self._client() as producer:
                return bool(await producer.client.force_metadata_update())
        return False

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[AIOKafkaProducer]:
        if self._current is None:
            self._current = in_background(self._connect())
        current = self._current
        client = await asyncio.shield(current)
        try:
            yield client
        except KafkaError as error:
            self._retire(current)
            raise unavailable(error, self._settings) from error
        except asyncio.CancelledError:
            self._retire(current)
            raise

    async def _connect(self) -> AIOKafkaProducer:
        client = None
        try:
            client = AIOKafkaProducer(
                **client_options(self._settings),
                client_id=f"runjury-{self._service}",
                enable_idempotence=True,
                max_request_size=record_bytes(self._settings),
                max_batch_size=256 * 1024,
                request_timeout_ms=15_000,
            )
            await client.start()
        except BaseException as error:
            self._current = None
            if client:
                await client.stop()
            if isinstance(error, Exception):
                raise unavailable(error, self._settings) from error
            raise
        return client

    def _retire(self, connecting: asyncio.Future[AIOKafkaProducer]) -> None:
        """What others have handed to the client is still sent."""
        if connecting is self._current:
            self._current = None
            stopping = asyncio.create_task(_stop(connecting))
            self._stopping.add(stopping)
            stopping.add_done_callback(self._stopping.discard)


async def _stop(connecting: asyncio.Future[AIOKafkaProducer]) -> None:
    [client] = await asyncio.gather(connecting, return_exceptions=True)
    if not isinstance(client, BaseException):
        await client.stop()


def _headers(message: Message) -> list[tuple[str, bytes]]:
    if message.topic not in _BATCHED_TOPICS:
        return [("content-type", b"application/cloudevents+json")]
    return [("content-type", b"application/zstd" if is_compressed(message.payload) else b"application/jsonl")]
