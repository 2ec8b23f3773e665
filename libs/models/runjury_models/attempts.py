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
from runjury_models.crowd import Flight
from runjury_models.failures import AttemptFailed, NotSent, TimedOut
from runjury_models.throttle import Lane, Ticket
from runjury_models.troubles import Trouble, trouble_of

Result = TypeVar("Result")

MOST_ATTEMPTS = 4
FIRST_BACKOFF_SECONDS = 0.4
_LONGEST_BACKOFF_SECONDS = 2.5
_LONGEST_LIVE_QUEUE_SECONDS = 60
"""For a live caller behind a connection's own limits, which were set in order to make calls wait."""
_MOST_ATTEMPTS_AMONG_ANSWERS = {"rate_limit": 30, "unavailable": 12}
"""While other calls are answered, one that is turned away this often is itself the cause."""


@dataclass(frozen=True)
class Patience:
    """How many seconds calls wait for a provider. The settings of the same names say more."""

    rate_limit_wait_seconds: float = 120
    outage_wait_seconds: float = 20
    live_wait_seconds: float = 10


class Attempts:
    """Tells the lane what came of each attempt, so that the provider's other callers learn from it."""

    def __init__(
        self, connection: Connection, lane: Lane, ticket: Ticket, patience: Patience, *, repeatable: bool
    ) -> None:
        self.count = 0
        self.seconds = 0.0
        """Spent at the other side, and so counted toward the deadline."""
        self.last_seconds = 0.0
        self._connection = connection
        self._lane = lane
        self._ticket = ticket
        self._patience = patience
        self._repeatable = repeatable
        self._timeout = connection.timeout_ms / 1000
        self._loop = asyncio.get_running_loop()
        self._began = self._loop.time()
        self._granted_at = self._began
        self._not_before = self._began

    async def enter(self) -> None:
        """Wait for the next attempt's turn. Raises NotSent if it is not to be made. Otherwise `leave` must follow."""
        lane = self._lane
        if self.count:
            await asyncio.sleep(self._not_before - self._loop.time())
        if not self._ticket.patient:
            self._granted_at = await self._enter_soon()
            return
        self._ensure_not_silent()
        self._granted_at = await lane.enter(self._ticket)
        try:
            self._ensure_not_silent()
        except NotSent:
            lane.leave()
            raise

    def leave(self) -> None:
        self._lane.leave()

    async def make(self, send: Callable[[], Awaitable[Result]]) -> Result:
        """Raises AttemptFailed."""
        self.count += 1
        provider = self._lane.provider
        flight = provider.crowd.join(self._loop.time())
        try:
            async with asyncio.timeout(None) as deadline:
                self._watch(flight, deadline, flight.started)
                result = await send()
        except TimeoutError:
            raise TimedOut(f"it timed out after {self._connection.timeout_ms:,} ms (timeout_ms)") from None
        finally:
            self._alarm.cancel()
            provider.crowd.leave(flight)
            self.last_seconds = self._loop.time() - flight.started
        provider.crowd.answer(flight, self._loop.time(), self._timeout)
        provider.pace.accept(self._granted_at)
        self._lane.health.answer()
        return result

    def go_on_after(self, failure: AttemptFailed) -> bool:
        """Whether there is to be another attempt. Call it before `leave`, so that no other call starts unwarned."""
        now = self._loop.time()
        health = self._lane.health
        trouble = trouble_of(failure)
        if trouble != "rate_limit":
            self.seconds += self.last_seconds
        if trouble is None:
            return False
        health.fail(trouble, now)
        if failure.repeat == "never" or (failure.repeat == "if_repeatable" and not self._repeatable):
            return False
        if trouble == "account":
            return False
        if (failure.retry_after or 0) > self._patience.rate_limit_wait_seconds:
            failure.reason += f", with a Retry-After of {failure.retry_after:,.0f} s, which is too long to wait"
            return False
        if health.is_down:
            return False
        self._not_before = now + self._hold_back(trouble, failure.retry_after, now)
        if self.seconds >= self._timeout:
            return False
        if self._ticket.patient:
            return self._is_worth_waiting(trouble, now)
        return self.count < MOST_ATTEMPTS and self._not_before <= self._began + self._patience.live_wait_seconds

    def _hold_back(self, trouble: Trouble, retry_after: float | None, now: float) -> float:
        """Slow the provider's callers down, and return the seconds that this one pauses for."""
        provider = self._lane.provider
        longest = min(FIRST_BACKOFF_SECONDS * 2.0 ** min(self.count - 1, 20), _LONGEST_BACKOFF_SECONDS)
        backoff = longest * random.uniform(0.5, 1)
        if trouble == "unavailable":
            provider.crowd.overflow()
        if trouble != "rate_limit":
            return retry_after or backoff
        self._lane.was_refused = True
        provider.pace.refuse(self._granted_at, now, retry_after)
        if not self._ticket.patient:
            return retry_after or backoff
        # Refused again, it lets another call go first, or one that is never taken would block all the others.
        return provider.pace.resumes_at - now + backoff if self.count > 1 else 0

    def _is_worth_waiting(self, trouble: Trouble, now: float) -> bool:
        health = self._lane.health
        if trouble == "rate_limit":
            patience = self._patience.rate_limit_wait_seconds
        elif trouble == "unavailable" and health.has_answered:
            patience = self._patience.outage_wait_seconds
        else:
            # A wrong address, or a fault that this very request may cause, is not waited out.
            if self.count >= MOST_ATTEMPTS:
                health.lose_call()
            return self.count < MOST_ATTEMPTS
        if now - health.failing_since >= patience:
            health.give_up()
            return False
        return self.count < _MOST_ATTEMPTS_AMONG_ANSWERS[trouble] or now - self._began < patience

    async def _enter_soon(self) -> float:
        """A person is waiting, so a limit that lasts is passed on to them."""
        lane = self._lane
        pace = lane.provider.pace
        if lane.is_paced and pace.rate_at(self._loop.time()) < math.inf:
            latest = self._began + self._patience.live_wait_seconds
        elif lane.spacing or lane.places < math.inf:
            latest = self._began + _LONGEST_LIVE_QUEUE_SECONDS
        else:
            return await lane.enter(self._ticket)
        if not lane.is_paced or pace.resumes_at <= latest:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(latest):
                    return await lane.enter(self._ticket)
        wait = max(1, lane.spacing, pace.due - self._loop.time() if lane.is_paced else 0)
        raise NotSent("its limit on calls has been reached", status=429, retry_after=wait)

    def _ensure_not_silent(self) -> None:
        # An agent's own service is asked every time: a case that it never got cannot be held against it.
        is_anothers = is_model(self._connection) or self._repeatable
        if is_anothers and self._lane.health.is_silent(self._loop.time(), self._timeout):
            raise NotSent(f"its last {self._lane.health.timeouts} calls timed out, so this one was not sent")

    def _watch(self, flight: Flight, deadline: asyncio.Timeout, counted_from: float) -> None:
        """End the attempt when its time is up. Time in the server's own queue counts only for a live caller."""

        def ring() -> None:
            served_from = self._lane.provider.crowd.served_from(flight)
            if self._ticket.patient and served_from > counted_from:
                self._watch(flight, deadline, served_from)
            else:
                deadline.reschedule(self._loop.time())

        self._alarm = self._loop.call_at(counted_from + self._timeout - self.seconds, ring)
