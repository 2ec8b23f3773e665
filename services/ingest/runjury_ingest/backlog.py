"""Back-pressure: turns are taken only while those that were taken before are being passed on."""

from sqlalchemy import Connection, func, select

from runjury_ingest.tables import traces
from runjury_kit.cache import Cache
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_kit.web.admission import overloaded

TRUST_SECONDS = 1
"""How long one count serves. The limit is overshot by what comes meanwhile."""


class Backlog:
    def __init__(self, context: Context) -> None:
        self._outbox, self._most = context.outbox, context.settings.max_waiting_events
        self._length: Cache[None, int] = Cache(
            lambda _: context.db.read(self._count), fresh=TRUST_SECONDS, stale=TRUST_SECONDS
        )

    async def is_full(self) -> bool:
        return await self._length.get(None) >= self._most

    async def ensure_room(self) -> None:
        if await self.is_full():
            raise overloaded("too many published turns wait to be passed on", "max_waiting_events")

    def _count(self, connection: Connection) -> int:
        overdue = connection.execute(select(func.count()).where(traces.c.due_at <= now())).scalar_one()
        return self._outbox.length(connection) + overdue
