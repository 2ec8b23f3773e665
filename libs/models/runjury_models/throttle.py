"""Holds calls to their connection's `max_concurrency` and `requests_per_minute`."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from runjury_contracts.models import Connection


@dataclass
class _Lane:
    id: str
    places: float = math.inf
    spacing: float = 0
    running: int = 0
    last_start: float = -math.inf
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    timer: asyncio.TimerHandle | None = None


class Throttle:
    """First come, first served. Starts are evenly spaced, as providers also enforce a minute's limit by the second.

    A connection is remembered only while it has calls, or while its last call still delays the next.
    """

    def __init__(self) -> None:
        self._lanes: dict[str, _Lane] = {}

    def __len__(self) -> int:
        return len(self._lanes)

    @asynccontextmanager
    async def place(self, connection: Connection, *, retry: bool = False) -> AsyncIterator[None]:
        """Wait for a place. A new call's limits replace the known ones; a retry's may be outdated, and do not."""
        loop = asyncio.get_running_loop()
        known = self._lanes.get(connection.id)
        lane = self._lanes[connection.id] = known or _Lane(connection.id)
        if not (known and retry):
            lane.places = connection.max_concurrency or math.inf
            lane.spacing = 60 / (connection.requests_per_minute or math.inf)
        granted = loop.create_future()
        lane.waiting.append(granted)
        self._advance(lane, loop.time())
        try:
            await granted
            yield
        finally:
            if not granted.cancelled():
                lane.running -= 1
            # A call cancelled while waiting may find that its lane was forgotten meanwhile.
            if self._lanes.get(lane.id) is lane:
                self._advance(lane, loop.time())

    def _advance(self, lane: _Lane, since: float) -> None:
        """Start the calls that may start. `since` is when this was due, so that a late timer costs no throughput."""
        loop = asyncio.get_running_loop()
        if lane.timer:
            lane.timer.cancel()
        while lane.running < lane.places and (lane.waiting or not lane.running):
            due = lane.last_start + lane.spacing
            if due > max(since, loop.time()):
                lane.timer = loop.call_at(due, self._advance, lane, due)
                return
            if not lane.waiting:
                del self._lanes[lane.id]
                return
            granted = lane.waiting.popleft()
            if not granted.cancelled():
                lane.running += 1
                lane.last_start = max(due, since)
                granted.set_result(None)
