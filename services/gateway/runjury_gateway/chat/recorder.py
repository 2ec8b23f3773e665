"""Makes turns durable: in the outbox, or straight on Kafka while the database is down."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection

from runjury_base.problems import Unavailable
from runjury_contracts.events.events import TurnRecorded
from runjury_gateway.chat.open_turns import OpenTurns, PendingCalls
from runjury_gateway.tables import schema
from runjury_kit.bus.outbox import Message
from runjury_kit.cache import Cache
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.service import Context, reach_database

TIMEOUT_SECONDS = 3
"""A database that takes longer is taken to be down. Should its write land after all, the turn still counts once."""
TRUST_SECONDS = 0.1
"""How long a good write vouches for the database."""


class TurnRecorder:
    def __init__(self, context: Context, open_turns: OpenTurns) -> None:
        self._open_turns = open_turns
        self._db = context.db
        self._outbox = context.outbox
        self._bus = context.bus
        self._commits = GroupCommit(context.db, self._add)
        self._probes: Cache[None, bool] = Cache(lambda _: self._probe(), fresh=TRUST_SECONDS, stale=TRUST_SECONDS)
        self._written_at = -TRUST_SECONDS
        self.database_is_up = True

    async def ensure_ready(self) -> None:
        """Raises Unavailable if a turn could not be recorded now, so that no agent is called for nothing."""
        if self._bus is None or time.monotonic() - self._written_at <= TRUST_SECONDS:
            return
        # No turn is refused on an old or hasty answer: Kafka is asked anew, and then the database, for longer.
        if not (await self._probes.get(None) or await self._bus.reachable() or await self._probe(TIMEOUT_SECONDS)):
            raise Unavailable("Neither the database nor Kafka is available, so the turn could not be recorded.")

    async def record(self, event: TurnRecorded, pending: PendingCalls | None = None) -> None:
        """Raises Unavailable if the turn is not durable."""
        if self._bus is None:
            return await self._commits.submit((event, pending))
        if self.database_is_up:
            with suppress(Unavailable, TimeoutError):
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await self._commits.submit((event, pending))
                self._written_at = time.monotonic()
                return None
            self.database_is_up = False
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await self._bus.publish([Message.of(event)])
        except (Unavailable, TimeoutError):
            # The database may be back, or have been only slow.
            return await self._commits.submit((event, pending))

    def _add(self, connection: Connection, records: Sequence[tuple[TurnRecorded, PendingCalls | None]]) -> list[None]:
        self._open_turns.track(connection, records)
        self._outbox.add(connection, [event for event, _ in records])
        return [None] * len(records)

    async def _probe(self, within: float = 1) -> bool:
        try:
            await reach_database(self._db, schema, within)
            self.database_is_up = True
        except Unavailable:
            self.database_is_up = False
        return self.database_is_up
