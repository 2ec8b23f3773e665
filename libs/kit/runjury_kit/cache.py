"""A bounded cache for what another service owns."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from runjury_contracts.problems import Unavailable

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


@dataclass
class _Entry(Generic[Value]):
    value: Value
    fetched_at: float
    tried_at: float


class Cache(Generic[Key, Value]):
    """Values are at most `fresh` seconds old, or up to `stale` while their owner is unavailable.

    Concurrent callers share one fetch. A refusal is never cached, and ends the life of the old value.
    """

    def __init__(
        self,
        fetch: Callable[[Key], Awaitable[Value]],
        *,
        fresh: float = 2,
        stale: float = 600,
        size: int = 4096,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._fetch, self._fresh, self._stale, self._size, self._clock = fetch, fresh, stale, size, clock
        self._entries: OrderedDict[Key, _Entry[Value]] = OrderedDict()
        self._fetching: dict[Key, asyncio.Task[Value]] = {}

    async def get(self, key: Key) -> Value:
        entry, now = self._entries.get(key), self._clock()
        if entry and now - entry.tried_at < self._fresh and now - entry.fetched_at < self._stale:
            self._entries.move_to_end(key)
            return entry.value
        if key not in self._fetching:
            self._fetching[key] = asyncio.create_task(self._refresh(key))
        return await asyncio.shield(self._fetching[key])

    async def _refresh(self, key: Key) -> Value:
        asked_at = self._clock()
        old = self._entries.pop(key, None)
        try:
            value = await self._fetch(key)
        except Unavailable:
            if old is None or self._clock() - old.fetched_at >= self._stale:
                raise
            return self._keep(key, _Entry(old.value, old.fetched_at, self._clock()))
        finally:
            del self._fetching[key]
        return self._keep(key, _Entry(value, asked_at, asked_at))

    def _keep(self, key: Key, entry: _Entry[Value]) -> Value:
        self._entries[key] = entry
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)
        return entry.value
