"""A bounded cache for what another service owns."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from runjury_base.problems import Refused, Unavailable
from runjury_kit.loops import in_background

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


FAILING_OWNER_SECONDS = 0.25


class Patience:
    """How long callers wait for one owner before they take stale values. Its caches share the wait."""

    def __init__(self, seconds: float | None = None) -> None:
        """With None, callers wait until a fetch has failed."""
        self._seconds = seconds
        self._is_failing = False
        self._asked_at: float | None = None

    def asked(self) -> None:
        self._asked_at = self._asked_at or time.monotonic()

    def heard(self, *, is_failing: bool) -> None:
        self._asked_at = None
        self._is_failing = is_failing

    def left(self, *, has_changed: bool) -> float | None:
        """A value that is known to have changed is worth the whole wait."""
        seconds = FAILING_OWNER_SECONDS if self._is_failing else None if has_changed else self._seconds
        if seconds is None or self._asked_at is None:
            return seconds
        return max(0, self._asked_at + seconds - time.monotonic())


@dataclass
class _CachedValue(Generic[Value]):
    value: Value
    fetched_at: float
    tried_at: float
    generation: int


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
        patience: Patience | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._fetch = fetch
        self._fresh = fresh
        self._stale = stale
        self._size = size
        self._patience = patience or Patience()
        self._clock = clock
        self._entries: OrderedDict[Key, _CachedValue[Value]] = OrderedDict()
        self._fetching: dict[tuple[int, Key], asyncio.Future[Value]] = {}
        self._generation = 0

    async def get(self, key: Key) -> Value:
        entry = self._entries.get(key)
        now = self._clock()
        if entry and now - entry.fetched_at >= self._stale:
            entry = None
        if entry and self._is_fresh(entry, now):
            self._entries.move_to_end(key)
            return entry.value
        fetch = self._fetching.get((self._generation, key)) or self._begin_refresh(key)
        if entry:
            await asyncio.wait([fetch], timeout=self._patience.left(has_changed=entry.generation != self._generation))
            if not fetch.done():
                return entry.value
        return await asyncio.shield(fetch)

    async def get_many(
        self, keys: Iterable[Key], fetch_many: Callable[[list[Key]], Awaitable[Mapping[Key, Value]]]
    ) -> dict[Key, Value]:
        """The values that are fresh, or that one call fetches. What fails, or is left out, is left to `get`."""
        now = self._clock()
        generation = self._generation
        found = {}
        due = []
        for key in keys:
            entry = self._entries.get(key)
            if entry and entry.tried_at > entry.fetched_at:
                # Its owner is away, and `get` then waits less.
                continue
            if entry and self._is_fresh(entry, now):
                self._entries.move_to_end(key)
                found[key] = entry.value
            else:
                due.append(key)
        if len(due) > 1:
            with suppress(Refused, Unavailable):
                for key, value in (await fetch_many(due)).items():
                    self._keep(key, _CachedValue(value, now, now, generation))
                    found[key] = value
        return found

    def expire(self) -> None:
        """For when the owner is known to have changed something. The values stay, in case it then goes away."""
        self._generation += 1

    def _is_fresh(self, entry: _CachedValue[Value], now: float) -> bool:
        return now - entry.tried_at < self._fresh and entry.generation == self._generation

    def _begin_refresh(self, key: Key) -> asyncio.Future[Value]:
        slot = self._generation, key
        task = self._fetching[slot] = in_background(self._refresh(*slot))
        self._patience.asked()
        return task

    async def _refresh(self, generation: int, key: Key) -> Value:
        asked_at = self._clock()
        old = self._entries.get(key)
        is_failing = False
        try:
            value = await self._fetch(key)
        except Unavailable:
            is_failing = True
            if old is None or self._clock() - old.fetched_at >= self._stale:
                raise
            return self._keep(key, _CachedValue(old.value, old.fetched_at, self._clock(), generation))
        except Exception:
            self._entries.pop(key, None)
            raise
        finally:
            del self._fetching[generation, key]
            self._patience.heard(is_failing=is_failing)
        return self._keep(key, _CachedValue(value, asked_at, asked_at, generation))

    def _keep(self, key: Key, entry: _CachedValue[Value]) -> Value:
        self._entries[key] = entry
        self._entries.move_to_end(key)
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)
        return entry.value
