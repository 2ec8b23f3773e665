"""The gateway's one judgement of whether a turn can be made durable: in the database, or else on Kafka."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress

from runjury_base.problems import Unavailable
from runjury_contracts.events.envelope import Event
from runjury_gateway.tables import schema
from runjury_kit.cache import Cache
from runjury_kit.database import Database, Result, Work
from runjury_kit.loops import in_background
from runjury_kit.service import Bus, Context, ensure_storage

WORK_SECONDS = 2
"""A database that takes longer is taken to be down. Its write may land after all."""
PROBE_SECONDS = 1
RETURN_SECONDS = 0.25
"""How long a turn waits to hear that a database is back."""
LAST_RESORT_SECONDS = 3
TRUST_SECONDS = 0.1
"""How long a good write vouches for the database."""
_DOWN = "The database is not available."


class OnlyDatabase:
    """The storage of one process, which has no Kafka."""

    def __init__(self, context: Context) -> None:
        self.db = context.db
        self._room = context.settings.max_event_bytes
        self._had_room_at = -TRUST_SECONDS

    async def ensure_ready(self) -> None:
        """Raises Unavailable if a turn could not be recorded now."""
        # Asking the disk lets another thread run, and the turn would then wait for that.
        if (now := time.monotonic()) - self._had_room_at <= TRUST_SECONDS:
            self.db.ensure_writable()
        else:
            self.db.ensure_writable(self._room)
            self._had_room_at = now

    async def bypass(self, _event: Event) -> bool:
        return False


class DatabaseOrKafka:
    """Stands in for the database. Once a turn has waited for that in vain, none waits until it is back.

    Work that takes too long is left to end by itself: cancelling a transaction waits for the server too.
    """

    def __init__(self, db: Database, bus: Bus) -> None:
        self.db: Database = self
        self._db = db
        self._bus = bus
        self._is_up = True
        self._written_at = -TRUST_SECONDS
        self._probe: asyncio.Future[None] | None = None
        self._judgement = Cache[None, None](lambda _: self._judge(), fresh=TRUST_SECONDS, stale=TRUST_SECONDS)

    async def ensure_ready(self) -> None:
        """Raises Unavailable if a turn could not be recorded now. Concurrent callers share one judgement."""
        if time.monotonic() - self._written_at > TRUST_SECONDS:
            await self._judgement.get(None)

    async def read(self, work: Work[Result]) -> Result:
        self._ensure_up()
        return await self._in_time(self._db.read(work))

    async def write(self, work: Work[Result]) -> Result:
        self._ensure_up()
        result = await self._in_time(self._db.write(work))
        self._written_at = time.monotonic()
        return result

    def ensure_writable(self, room: int = 0) -> None:
        self._ensure_up()

    async def scrub(self) -> None:
        await self._db.scrub()

    async def aclose(self) -> None:
        """The database is its host's to close."""

    async def bypass(self, event: Event) -> bool:
        """Says whether Kafka has taken the event. A second try has new connections."""
        return await self._publish(event) or (await self._bus.reachable() and await self._publish(event))

    async def _publish(self, event: Event) -> bool:
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(LAST_RESORT_SECONDS):
                await self._bus.publish([event])
            return True
        return False

    async def _judge(self) -> None:
        # No turn is refused on an old or hasty answer: Kafka is asked anew, and then the database, for longer.
        first_wait = PROBE_SECONDS if self._is_up else RETURN_SECONDS
        if await self._answers(first_wait) or await self._bus.reachable():
            return
        if not await self._answers(LAST_RESORT_SECONDS):
            raise Unavailable("Neither the database nor Kafka is available, so the turn could not be recorded.")

    async def _answers(self, within: float) -> bool:
        answered, _ = await asyncio.wait([self._begin_probe()], timeout=within)
        if not answered:
            self._is_up = False
        return self._is_up

    def _begin_probe(self) -> asyncio.Future[None]:
        async def probe() -> None:
            try:
                await ensure_storage(self._db, schema, within=LAST_RESORT_SECONDS)
                self._is_up = True
            except Unavailable:
                self._is_up = False

        if self._probe is None or self._probe.done():
            self._probe = in_background(probe())
        return self._probe

    def _ensure_up(self) -> None:
        if not self._is_up:
            self._begin_probe()
            raise Unavailable(_DOWN)

    async def _in_time(self, work: Awaitable[Result]) -> Result:
        try:
            async with asyncio.timeout(WORK_SECONDS):
                return await asyncio.shield(in_background(work))
        except (Unavailable, TimeoutError) as error:
            self._is_up = False
            raise Unavailable(_DOWN) from error


Storage = OnlyDatabase | DatabaseOrKafka


def storage_of(context: Context) -> Storage:
    return DatabaseOrKafka(context.db, context.bus) if context.bus else OnlyDatabase(context)
