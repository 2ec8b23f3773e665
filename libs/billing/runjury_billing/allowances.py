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


class KeyAllowance:
    """One key's allowance for one month."""

    def __init__(self, key: Key, month: date, renew: Renew, clock: Callable[[], float]) -> None:
        self.key, self.month = key, month
        self._renew, self._clock, self._holder, self._sequence = renew, clock, new_id("ALW"), 0
        self._used, self._granted, self._settled = nothing(), nothing(), True
        self._asked_at, self._asked_with, self._drawn_on = -math.inf, nothing(), False
        self._reached: Unit | None = None
        self._answered_at = -math.inf
        self._renewing: asyncio.Task[None] | None = None

    def follow(self, key: Key) -> None:
        if key.monthly_limit != self.key.monthly_limit:
            self._granted, self._reached = dict(self._used), None
        self.key = key

    @property
    def has_some(self) -> bool:
        limited = self.key.monthly_limit.figures if self.key.monthly_limit else ()
        in_term = self._clock() - self._asked_at < TERM_SECONDS
        return in_term and all(self._used[unit] < self._granted[unit] for unit in limited)

    @property
    def reached(self) -> Unit | None:
        """It is believed for a moment only, since what others had drawn may come back."""
        return self._reached if self._clock() - self._answered_at < REPORT_SECONDS else None

    @property
    def is_settled(self) -> bool:
        """It holds nothing, and the registry knows all that it has used."""
        return self._settled and not self._renewing

    def charge(self, amounts: Amounts) -> None:
        self._used = {unit: self._used[unit] + amounts.get(unit, 0) for unit in UNITS}
        self._drawn_on, self._settled = True, False

    async def refill(self) -> bool:
        """Says whether more was granted. Callers share one request."""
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
        asked_at, limit, used = self._clock(), self.key.monthly_limit, self._used
        if asked_at - self._asked_at >= TERM_SECONDS:
            self._granted = dict(used)
        self._sequence, self._settled, self._asked_with = self._sequence + 1, False, used
        names = {"holder": self._holder, "sequence": self._sequence, "month": self.month}
        try:
            allowance = await self._renew(
                self.key, AllowanceRequest(**names, used=used, kept=self._granted, wants_more=wants_more)
            )
        finally:
            self._renewing = None
        if limit == self.key.monthly_limit:
            self._granted, self._reached, self._asked_at = allowance.granted, allowance.reached, asked_at
            self._answered_at, self._settled = self._clock(), self._used == used == self._granted


class Allowances:
    def __init__(
        self, renew: Renew, clock: Callable[[], float] = time.monotonic, today: Callable[[], datetime] = now
    ) -> None:
        self._renew, self._clock, self._today = renew, clock, today
        self._accounts: dict[str, KeyAllowance] = {}
        self._reporting: asyncio.Task[None] | None = None

    async def with_some_left(self, keys: Sequence[Key], *, counted: bool = True) -> list[KeyAllowance]:
        """Each key's account. That all have some left holds until the next `await`.

        Work that is not `counted` finishes a turn that has been, so a limit in turns does not stop it.
        Raises LimitReached, or Unavailable if an allowance cannot be renewed.
        """
        accounts, deadline = [self._account(key) for key in keys], self._clock() + PATIENCE_SECONDS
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
        """What fails is tried again at the next report, and what never arrives is found in usage."""
        unsettled = [account for account in self._accounts.values() if not account.is_settled]
        await asyncio.gather(*(account.report(leaving=leaving) for account in unsettled), return_exceptions=True)

    async def aclose(self) -> None:
        if self._reporting:
            self._reporting.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await self.report(leaving=True)

    def _account(self, key: Key) -> KeyAllowance:
        month, account = month_of(self._today()), self._accounts.get(key.id)
        if account is None or account.month != month:
            account = self._accounts[key.id] = KeyAllowance(key, month, self._renew, self._clock)
        account.follow(key)
        return account

    async def _report_until_settled(self) -> None:
        while True:
            await asyncio.sleep(REPORT_SECONDS)
            await self.report()
            if all(account.is_settled for account in self._accounts.values()):
                self._reporting = None
                return
