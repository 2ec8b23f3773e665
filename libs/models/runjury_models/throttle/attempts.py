"""The attempts of one call: when each starts, how long it may take, and whether there is another."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from runjury_contracts.agents.models import Connection
from runjury_contracts.billing.usage import is_model
from runjury_models.failures import AttemptFailed, NotSent, ProviderFault, TimedOut, provider_fault
from runjury_models.throttle.health import SentRequest
from runjury_models.throttle.queues import CallQueue, Priority

Result = TypeVar("Result")

MOST_ATTEMPTS = 4
FIRST_BACKOFF_SECONDS = 0.4
_LONGEST_BACKOFF_SECONDS = 2.5
_LONGEST_LIVE_QUEUE_SECONDS = 60
"""For a live caller behind a connection's own limits, which were set in order to make calls wait."""
_MOST_ATTEMPTS_AMONG_ANSWERS = {"rate_limit": 30, "unavailable": 12}
"""While other calls are answered, one that is turned away this often is itself the cause."""


@dataclass(frozen=True)
class WaitLimits:
    """How many seconds calls wait for a provider. The settings of the same names say more."""

    rate_limit_wait_seconds: float = 120
    outage_wait_seconds: float = 20
    live_wait_seconds: float = 10


class Attempts:
    """The attempts of one call. What comes of each is noted in its queue, where other callers learn from it."""

    def __init__(
        self, connection: Connection, queue: CallQueue, priority: Priority, waits: WaitLimits, *, repeatable: bool
    ) -> None:
        self.count = 0
        self.seconds = 0.0
        """Spent at the other side, and so counted toward the deadline."""
        self.last_seconds = 0.0
        self._connection = connection
        self._queue = queue
        self._priority = priority
        self._waits = waits
        self._repeatable = repeatable
        self._timeout = connection.timeout_ms / 1000
        self._loop = asyncio.get_running_loop()
        self._began = self._loop.time()
        self._granted_at = self._began
        self._not_before = self._began

    async def enter(self) -> None:
        """Wait for the next attempt's turn. Raises NotSent if it is not to be made. Else `queue.leave` is due."""
        queue = self._queue
        if self.count:
            await asyncio.sleep(self._not_before - self._loop.time())
        if not self._priority.is_background:
            self._granted_at = await self._enter_soon()
            return
        self._ensure_not_silent()
        self._granted_at = await queue.enter(self._priority)
        try:
            self._ensure_not_silent()
        except NotSent:
            queue.leave()
            raise

    async def make(self, send: Callable[[], Awaitable[Result]]) -> Result:
        """Raises AttemptFailed."""
        self.count += 1
        provider = self._queue.provider
        request = provider.load.join(self._loop.time())
        try:
            async with asyncio.timeout(None) as deadline:
                self._watch(request, deadline, request.started)
                result = await send()
        except TimeoutError:
            raise TimedOut(f"it timed out after {self._connection.timeout_ms:,} ms (timeout_ms)") from None
        finally:
            self._alarm.cancel()
            provider.load.leave(request)
            self.last_seconds = self._loop.time() - request.started
        provider.load.answer(request, self._loop.time(), self._timeout)
        provider.rate_limit.accept(self._granted_at)
        self._queue.health.answer()
        return result

    def go_on_after(self, failure: AttemptFailed) -> bool:
        """Whether there is to be another attempt. Ask before leaving the queue, so no call starts unwarned."""
        now = self._loop.time()
        health = self._queue.health
        fault = provider_fault(failure)
        if fault != "rate_limit":
            self.seconds += self.last_seconds
        if fault is None:
            return False
        health.fail(fault, now)
        if failure.repeat == "never" or (failure.repeat == "if_repeatable" and not self._repeatable):
            return False
        if fault == "account":
            return False
        if (failure.retry_after or 0) > self._waits.rate_limit_wait_seconds:
            failure.reason += f", with a Retry-After of {failure.retry_after:,.0f} s, which is too long to wait"
            return False
        if health.is_down:
            return False
        self._not_before = now + self._hold_back(fault, failure.retry_after, now)
        if self.seconds >= self._timeout:
            return False
        if self._priority.is_background:
            return self._is_worth_waiting(fault, now)
        return self.count < MOST_ATTEMPTS and self._not_before <= self._began + self._waits.live_wait_seconds

    def _hold_back(self, fault: ProviderFault, retry_after: float | None, now: float) -> float:
        """Slow the provider's callers down, and return the seconds that this one pauses for."""
        provider = self._queue.provider
        longest = min(FIRST_BACKOFF_SECONDS * 2.0 ** min(self.count - 1, 20), _LONGEST_BACKOFF_SECONDS)
        backoff = longest * random.uniform(0.5, 1)
        if fault == "unavailable":
            provider.load.overflow()
        if fault != "rate_limit":
            return retry_after or backoff
        self._queue.was_refused = True
        provider.rate_limit.refuse(self._granted_at, now, retry_after)
        if not self._priority.is_background:
            return retry_after or backoff
        # Refused again, it lets another call go first, or one that is never taken would block all the others.
        return provider.rate_limit.resumes_at - now + backoff if self.count > 1 else 0

    def _is_worth_waiting(self, fault: ProviderFault, now: float) -> bool:
        health = self._queue.health
        if fault == "rate_limit":
            longest_wait = self._waits.rate_limit_wait_seconds
        elif fault == "unavailable" and health.has_answered:
            longest_wait = self._waits.outage_wait_seconds
        else:
            # A wrong address, or a fault that this very request may cause, is not waited out.
            if self.count >= MOST_ATTEMPTS:
                health.lost += 1
            return self.count < MOST_ATTEMPTS
        if now - health.failing_since >= longest_wait:
            health.give_up()
            return False
        return self.count < _MOST_ATTEMPTS_AMONG_ANSWERS[fault] or now - self._began < longest_wait

    async def _enter_soon(self) -> float:
        """A person is waiting, so a limit that lasts is passed on to them."""
        queue = self._queue
        rate_limit = queue.provider.rate_limit
        if queue.is_paced and rate_limit.rate_at(self._loop.time()) < math.inf:
            latest = self._began + self._waits.live_wait_seconds
        elif queue.spacing or queue.places < math.inf:
            latest = self._began + _LONGEST_LIVE_QUEUE_SECONDS
        else:
            return await queue.enter(self._priority)
        if not queue.is_paced or rate_limit.resumes_at <= latest:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(latest):
                    return await queue.enter(self._priority)
        wait = max(1, queue.spacing, rate_limit.due - self._loop.time() if queue.is_paced else 0)
        raise NotSent("its limit on calls has been reached", status=429, retry_after=wait)

    def _ensure_not_silent(self) -> None:
        # An agent's own service is asked every time: a case that it never got cannot be held against it.
        is_anothers = is_model(self._connection) or self._repeatable
        if is_anothers and self._queue.health.is_silent(self._loop.time(), self._timeout):
            raise NotSent(f"its last {self._queue.health.timeouts} calls timed out, so this one was not sent")

    def _watch(self, request: SentRequest, deadline: asyncio.Timeout, counted_from: float) -> None:
        """End the attempt when its time is up. Time in the server's own queue counts only for a live caller."""

        def ring() -> None:
            served_from = self._queue.provider.load.served_from(request)
            if self._priority.is_background and served_from > counted_from:
                self._watch(request, deadline, served_from)
            else:
                deadline.reschedule(self._loop.time())

        self._alarm = self._loop.call_at(counted_from + self._timeout - self.seconds, ring)
