"""This process's part of each monthly limit, leased from the registry in blocks and given back when it lies idle."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import date, datetime

from runjury_base.ids import new_id
from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.keys import Key, Unit
from runjury_contracts.billing.allowances import (
    TERM_SECONDS,
    UNITS,
    Allowance,
    AllowanceRequest,
    Amounts,
    end_of,
    month_of,
    nothing,
)
from runjury_contracts.runs.words import count
from runjury_kit.database.columns import now

REPORT_SECONDS = 1.0
"""How often what was used is reported. An allowance that nothing drew on since the last report goes back."""
PATIENCE_SECONDS = 3.0
"""How long to wait for the last of a limit while other processes hold it. One that is idle lets go sooner."""

Renew = Callable[[Key, AllowanceRequest], Awaitable[Allowance]]


class NotAdmitted(Refused):
    """The key, or its organization, may not spend anything more on this work."""


class LimitReached(NotAdmitted):
    def __init__(self, key: Key, unit: Unit, moment: datetime) -> None:
        figure = key.monthly_limit.figures.get(unit, 0) if key.monthly_limit else 0
        limit = f"{figure:,.10g} in cost" if unit == "cost" else count(int(figure), unit.removesuffix("s"))
        end = end_of(month_of(moment))
        detail = f"The key {key.name!r} has reached its monthly limit of {limit}. It starts afresh on {end.date()}."
        super().__init__(429, detail, retry_after=math.ceil((end - moment).total_seconds()))


class KeyAccount:
    """One key's allowance for one month."""

    def __init__(self, key: Key, month: date, renew: Renew, clock: Callable[[], float]) -> None:
        self.key = key
        self.month = month
        self._renew = renew
        self._clock = clock
        self._holder = new_id("ALW")
        self._sequence = 0
        self._used = nothing()
        self._granted = nothing()
        self._settled = True
        self._asked_at = -math.inf
        self._asked_with = nothing()
        self._drawn_on = False
        self._reached: Unit | None = None
        self._answered_at = -math.inf
        self._renewing: asyncio.Task[None] | None = None

    def follow(self, key: Key) -> None:
        if key.monthly_limit != self.key.monthly_limit:
            self._granted = dict(self._used)
            self._reached = None
        self.key = key

    @property
    def has_some(self) -> bool:
        limited = self.key.monthly_limit.figures if self.key.monthly_limit else ()
        in_term = self._clock() - self._asked_at < TERM_SECONDS
        return in_term and all(self._used[unit] < self._granted[unit] for unit in limited)

    @property
    def reached(self) -> Unit | None:
        """The unit whose limit is used up. That is believed for a moment only, since others may give some back."""
        return self._reached if self._clock() - self._answered_at < REPORT_SECONDS else None

    @property
    def is_settled(self) -> bool:
        """Whether it holds nothing, and the registry knows all that it has used."""
        return self._settled and not self._renewing

    def charge(self, amounts: Amounts) -> None:
        self._used = {unit: self._used[unit] + amounts.get(unit, 0) for unit in UNITS}
        self._drawn_on = True
        self._settled = False

    async def refill(self) -> bool:
        """Ask the registry for more, and say whether it was granted. Callers share one request."""
        before = self._granted
        await self._ask(wants_more=True)
        return self.has_some or any(self._granted[unit] > max(before[unit], self._asked_with[unit]) for unit in UNITS)

    async def report(self, *, leaving: bool = False) -> None:
        if self._renewing:
            await asyncio.wait([self._renewing])
        if leaving or not self._drawn_on:
            self._granted = dict(self._used)
        self._drawn_on = False
        await self._ask(wants_more=False)

    async def _ask(self, *, wants_more: bool) -> None:
        if not self._renewing:
            self._renewing = asyncio.create_task(self._exchange(wants_more))
            # Nobody may be waiting any more when it fails.
            self._renewing.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.shield(self._renewing)

    async def _exchange(self, wants_more: bool) -> None:
        asked_at = self._clock()
        limit = self.key.monthly_limit
        used = self._used
        if asked_at - self._asked_at >= TERM_SECONDS:
            self._granted = dict(used)
        self._sequence += 1
        self._settled = False
        self._asked_with = used
        names = {"holder": self._holder, "sequence": self._sequence, "month": self.month}
        request = AllowanceRequest(**names, used=used, kept=self._granted, wants_more=wants_more)
        try:
            allowance = await self._renew(self.key, request)
        finally:
            self._renewing = None
        if limit == self.key.monthly_limit:
            self._granted = allowance.granted
            self._reached = allowance.reached
            self._asked_at = asked_at
            self._answered_at = self._clock()
            self._settled = self._used == used == self._granted


class Allowances:
    """The allowances of all the keys that this process charges."""

    def __init__(
        self, renew: Renew, clock: Callable[[], float] = time.monotonic, today: Callable[[], datetime] = now
    ) -> None:
        self._renew = renew
        self._clock = clock
        self._today = today
        self._accounts: dict[str, KeyAccount] = {}
        self._reporting: asyncio.Task[None] | None = None

    async def with_some_left(self, keys: Sequence[Key], *, counted: bool = True) -> list[KeyAccount]:
        """Each key's account. That all have some left holds until the next `await`.

        Work that is not `counted` finishes a turn that has been, so a limit in turns does not stop it.
        Raises LimitReached, or Unavailable if an allowance cannot be renewed.
        """
        accounts = [self._account(key) for key in keys]
        deadline = self._clock() + PATIENCE_SECONDS
        needed = list(accounts)
        while empty := next((account for account in needed if not account.has_some), None):
            if not empty.reached:
                self.keep_reporting()
                if await empty.refill():
                    deadline = self._clock() + PATIENCE_SECONDS
                    continue
            if empty.reached == "turns" and not counted:
                needed.remove(empty)
                continue
            if unit := empty.reached:
                raise LimitReached(empty.key, unit, self._today())
            if self._clock() >= deadline:
                raise Unavailable("The last of the key's monthly limit is held by another process.")
            await asyncio.sleep(0.05)
        return accounts

    def keep_reporting(self) -> None:
        if self._reporting is None:
            self._reporting = asyncio.create_task(self._report_until_settled())

    async def report(self, *, leaving: bool = False) -> None:
        """Tell the registry what was used. A failure waits for the next report, and the last one shows in usage."""
        unsettled = [account for account in self._accounts.values() if not account.is_settled]
        await asyncio.gather(*(account.report(leaving=leaving) for account in unsettled), return_exceptions=True)

    async def aclose(self) -> None:
        if self._reporting:
            self._reporting.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await self.report(leaving=True)

    def _account(self, key: Key) -> KeyAccount:
        month = month_of(self._today())
        account = self._accounts.get(key.id)
        if account is None or account.month != month:
            account = self._accounts[key.id] = KeyAccount(key, month, self._renew, self._clock)
        account.follow(key)
        return account

    async def _report_until_settled(self) -> None:
        while True:
            await asyncio.sleep(REPORT_SECONDS)
            await self.report()
            if all(account.is_settled for account in self._accounts.values()):
                self._reporting = None
                return
