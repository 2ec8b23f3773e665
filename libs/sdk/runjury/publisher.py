"""Sends a service's turns in the background. Nothing here makes the service wait, or raises into it."""

import asyncio
import json
import logging
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Required, TypedDict

from runjury.json_values import jsonable
from runjury.reports.text import excerpt
from runjury_base.limits import MIB
from runjury_base.problems import Refused, Unavailable
from runjury_client.api import Api, is_over_budget, read
from runjury_contracts.runs.words import count

MOST_WAITING = 10_000
CLOSING_SECONDS = 10.0
_MOST_WAITING_BYTES = 64 * MIB
_BATCH = 500
_BATCH_BYTES = 900_000
"""Under the body limit that proxies have by default."""
_GATHERING_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 15
_QUIET_SECONDS = 10
_ATTRIBUTES = ("id", "source", "time", "traceparent")

log = logging.getLogger("runjury.publishing")


class TurnFields(TypedDict, total=False):
    """The fields of a published turn, and those attributes of its event that a publisher may choose."""

    agent: Required[str]
    message: Required[str]
    answer: str | None
    remarks: Sequence[str] | None
    finish_reason: str | None
    error: str | None
    agent_version: int | None
    thread: str | None
    user: str | None
    release: str | None
    duration_ms: float | None
    instructions: str | None
    tools: Sequence[object] | None
    tool_calls: Sequence[object] | None
    tool_searches: Sequence[object] | None
    topics: Sequence[str] | None
    context: Sequence[str] | None
    usage: object
    metadata: Mapping[str, Any] | None
    id: str | None
    source: str | None
    time: datetime | None
    traceparent: str | None


@dataclass(frozen=True)
class PublishSummary:
    """What has become of the turns that a client was given."""

    accepted: int
    rejected: int
    """By the server."""
    dropped: int
    """By the client: there was no room, the turn could not be written as JSON, or the client closed."""
    waiting: int
    reasons: tuple[str, ...]
    """Of the latest rejections and drops."""


class Publisher:
    """`publish` and `drop` may be called from any thread."""

    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self._lock = threading.Lock()
        self._waiting: deque[bytes] = deque()
        """An event stays here until the server has answered for it, so a retry sends the very same bytes."""
        self._waiting_bytes = 0
        self._counts: Counter[str] = Counter()
        self._reasons: deque[str] = deque(maxlen=20)
        self._logged_at: dict[str, float] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._batch = _BATCH
        self._outage = "it took too long"

    def publish(self, turn: Mapping[str, Any]) -> bool:
        try:
            event = _event(turn)
        except Exception as error:
            return self.drop(f"The turn cannot be written as JSON ({type(error).__name__}).")
        with self._lock:
            loop = self._loop
            has_room = len(self._waiting) < self._most_waiting
            if loop and has_room and self._waiting_bytes + len(event) <= _MOST_WAITING_BYTES:
                self._waiting.append(event)
                self._waiting_bytes += len(event)
                if len(self._waiting) == 1:
                    loop.call_soon_threadsafe(self._arrived.set)
                return True
        return self.drop("The queue is full." if loop else "The client is not open.")

    def drop(self, reason: str) -> bool:
        self._lose("dropped", 1, reason)
        return False

    async def flush(self, seconds: float) -> PublishSummary:
        """Waits for the turns that are queued now, and not for those that come meanwhile."""
        with self._lock:
            goal = self._counts["settled"] + len(self._waiting)
        if self._counts["settled"] < goal:
            self._hurry.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds), self._moved:
                    await self._moved.wait_for(lambda: self._counts["settled"] >= goal)
        with self._lock:
            counts = {fate: self._counts[fate] for fate in ("accepted", "rejected", "dropped")}
            return PublishSummary(**counts, waiting=len(self._waiting), reasons=tuple(self._reasons))

    @asynccontextmanager
    async def sending(self, api: Api) -> AsyncIterator[None]:
        self._arrived = asyncio.Event()
        self._hurry = asyncio.Event()
        self._moved = asyncio.Condition()
        self._loop = asyncio.get_running_loop()
        # A batch is written already, and the sender has pauses of its own.
        turns = replace(
            api.at("events", "turns"), headers={"content-type": "application/json"}, waits_out_rate_limit=False
        )
        sender = asyncio.create_task(self._keep_sending(turns))
        try:
            yield
        finally:
            with self._lock:
                self._loop = None
            try:
                await self.flush(CLOSING_SECONDS)
            finally:
                sender.cancel()
                await asyncio.wait([sender])
                if left := len(self._waiting):
                    self._logged_at.clear()
                    self._lose("dropped", left, f"The client closed before the server confirmed them: {self._outage}")
                    self._settle(left)

    async def _keep_sending(self, api: Api) -> None:
        pause = _GATHERING_SECONDS
        while True:
            await self._arrived.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), pause)
            self._hurry.clear()
            self._arrived.clear()
            try:
                while batch := self._next_batch():
                    await self._send(api, batch)
                    async with self._moved:
                        self._moved.notify_all()
                pause = _GATHERING_SECONDS
            except Exception as error:
                # Whatever went wrong, this loop is the only way out of the queue, so it goes on.
                self._outage = str(error) if isinstance(error, Unavailable) else f"{type(error).__name__}."
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                self._warn("waiting", f"{count(len(self._waiting), 'turn')} will be sent again. {self._outage}")
                self._arrived.set()

    def _next_batch(self) -> list[bytes]:
        batch: list[bytes] = []
        room = _BATCH_BYTES
        with self._lock:
            for event in islice(self._waiting, self._batch):
                if (room := room - len(event)) < 0 and batch:
                    break
                batch.append(event)
        return batch

    async def _send(self, api: Api, batch: list[bytes]) -> None:
        from runjury_contracts.turns.published import Receipt

        reply = await api.attempt("POST", b"[%b]" % b",".join(batch))
        if reply.status in (408, 429) and not is_over_budget(reply):
            raise Unavailable(f"The server answered HTTP {reply.status}.")
        if reply.status in (400, 413, 422) and len(batch) > 1:
            # The batch is past a limit, or one of its events spoils it. Halving finds out which.
            self._batch = len(batch) // 2
            return
        try:
            rejected = read(reply, Receipt).rejected
        except (Refused, Unavailable) as error:
            if isinstance(error, Unavailable) and reply.status != 413:
                raise
            self._lose("rejected", len(batch), str(error))
            self._batch = _BATCH
        else:
            for rejection in rejected:
                self._lose("rejected", 1, rejection.reason)
            self._counts["accepted"] += len(batch) - len(rejected)
        self._settle(len(batch))

    def _settle(self, number: int) -> None:
        with self._lock:
            self._waiting_bytes -= sum(len(self._waiting.popleft()) for _ in range(number))
            self._counts["settled"] += number

    def _lose(self, fate: str, number: int, reason: str) -> None:
        with self._lock:
            self._counts[fate] += number
            if reason not in self._reasons:
                self._reasons.append(reason)
        self._warn(fate, f"{count(number, 'turn')} {fate}, {self._counts[fate]:,} so far. {excerpt(reason, 500)}")

    def _warn(self, topic: str, words: str) -> None:
        """At most once in a while for each topic, so that an outage does not flood the service's log."""
        if time.monotonic() >= self._logged_at.get(topic, -_QUIET_SECONDS) + _QUIET_SECONDS:
            self._logged_at[topic] = time.monotonic()
            log.warning("Runjury: %s", words)


def _event(turn: Mapping[str, Any]) -> bytes:
    """Written at once, so that the caller is free to change what it passed."""
    data = {name: value for name, value in turn.items() if value is not None}
    given = {name: data.pop(name) for name in _ATTRIBUTES if name in data}
    if isinstance(given.get("time"), datetime):
        given["time"] = given["time"].astimezone(UTC)
    defaults = {"source": "runjury-sdk", "id": uuid.uuid4().hex, "time": datetime.now(UTC)}
    event = {"specversion": "1.0", "type": "runjury.turn.completed.v1", **defaults, **given, "data": data}
    return json.dumps(jsonable(event), separators=(",", ":")).encode()
