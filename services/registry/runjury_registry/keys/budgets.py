"""Holding keys to their monthly limits, by a ledger and by the totals that the aggregator keeps."""

import math
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from datetime import date, datetime

from sqlalchemy import select

from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.keys import Key, Unit
from runjury_contracts.billing.allowances import (
    RECLAIMED_AFTER,
    UNITS,
    Allowance,
    AllowanceRequest,
    Amounts,
    BudgetState,
    against_limit,
    month_of,
    nothing,
)
from runjury_contracts.billing.usage import MonthOf, Spent, SpentByKey
from runjury_kit.cache import Cache
from runjury_kit.database.columns import now
from runjury_kit.database.statements import lock
from runjury_kit.service import Context
from runjury_registry.keys import store
from runjury_registry.keys.tables import allowances
from runjury_registry.tenant import Registry, Tenant

_OUTSIDE = ""
"""The holder of what usage shows and no process has reported: published turns, a crash, the time before the limit."""
BLOCKS = 20
"""A block is at most this part of the limit."""
_SHARES = 8
"""Nor is it more than this part of what is left, so that near the limit nobody holds much."""
_SMALLEST: Amounts = {"turns": 1, "tokens": 1, "cost": 1e-6}
_Totals = Cache[tuple[str, str, date], Amounts]
"""By organization, key and month."""


class Ledger:
    """One key's month. Each process holds a block of the limit, and reports what it has used when it renews that."""

    def __init__(self, tenant: Tenant, key: Key, month: date, now: datetime, *, changing: bool = True) -> None:
        self._tenant = tenant
        self._place = {"key": key.id, "month": month}
        self._now = now
        self._limits = key.monthly_limit.figures if key.monthly_limit else {}
        if changing:
            lock(tenant.connection, allowances.name, key.id)
        self._rows = {row.holder: row for row in tenant.connection.execute(select(allowances).filter_by(**self._place))}
        self._used: dict[str, Amounts] = {holder: row.used for holder, row in self._rows.items()}
        self._held: dict[str, Amounts] = {
            holder: row.granted for holder, row in self._rows.items() if now - row.renewed_at < RECLAIMED_AFTER
        }
        self._outside = self._used.pop(_OUTSIDE, nothing()).copy()
        self._held.pop(_OUTSIDE, None)
        self._in_use = bool(self._held)

    def standing(self, billed: Amounts | None) -> BudgetState:
        """Whether a limit is reached. `billed` is the aggregator's total, which lags, and so is never too high."""
        for unit, limit in self._limits.items():
            reported = self._outside[unit] + sum(used[unit] for used in self._used.values())
            if round(max(reported, billed[unit] if billed else 0), 9) >= limit:
                return BudgetState(reached=unit)
        return BudgetState()

    def reconcile(self, billed: Amounts) -> None:
        """Record as spent outside what the aggregator's total shows beyond all that the processes can have drawn.

        In tokens and cost, that is known only while no process is at work: a turn can outgrow its block, and reach the
        aggregator before its process reports it.
        """
        for unit in self._limits:
            if unit == "turns" or not self._in_use:
                self._outside[unit] = max(self._outside[unit], billed[unit] - self._taken(unit))
        if any(self._outside.values()) or _OUTSIDE in self._rows:
            self._store(_OUTSIDE, 0, self._outside, self._outside)

    def renew(self, renewal: AllowanceRequest, billed: Amounts | None) -> Allowance:
        holder = renewal.holder
        used = renewal.used
        last = self._rows.get(holder)
        if last and last.sequence >= renewal.sequence:
            return Allowance(granted=used)
        if last and billed and holder not in self._held:
            # It was taken for dead, so what it reports now may have been found in usage already.
            self._outside = {u: max(0, self._outside[u] - max(0, used[u] - last.used[u])) for u in UNITS}
        self._used[holder] = used
        self._held[holder] = renewal.kept
        if billed:
            self.reconcile(billed)
        granted = {unit: max(used[unit], renewal.kept[unit]) for unit in UNITS}
        reached = self.standing(billed).reached
        if renewal.wants_more and not reached:
            for unit in self._limits:
                granted[unit] += self._top_up(unit, granted[unit] - used[unit], billed[unit] if billed else 0)
        self._store(holder, renewal.sequence, used, granted)
        return Allowance(granted=used if reached else granted, reached=reached)

    def _top_up(self, unit: Unit, unused: float, billed: float) -> float:
        limit = self._limits[unit]
        left = limit - max(self._outside[unit] + self._taken(unit), billed)
        block = min(limit / BLOCKS, left / _SHARES)
        block = max(block if unit == "cost" else math.floor(block), _SMALLEST[unit])
        return max(0, min(block - unused, left))

    def _taken(self, unit: Unit) -> float:
        return sum(max(used[unit], self._held.get(holder, used)[unit]) for holder, used in self._used.items())

    def _store(self, holder: str, sequence: int, used: Amounts, granted: Amounts) -> None:
        place = {**self._place, "holder": holder}
        self._tenant.put(allowances, **place, sequence=sequence, used=used, granted=granted, renewed_at=self._now)


async def spent_by(registry: Registry, organization: str, ids: Sequence[str], month: date) -> dict[str, Spent]:
    """What each key has spent, together with the keys that draw on it. Raises Unavailable."""
    families = await registry.read(organization, store.families, ids)
    asked = MonthOf(keys=sorted({key for family in families.values() for key in family}), month=month)
    aggregator = registry.context.peer("aggregator")
    own = (await aggregator.ask(organization, "/internal/usage", SpentByKey, asked, wait=1)).keys
    return {key: Spent.total(own[one] for one in family if one in own) for key, family in families.items()}


async def standing(registry: Registry, caller: Caller, key_id: str) -> BudgetState:
    month = month_of(now())
    billed = await _billed(registry.context, caller.organization, key_id, month)

    def read(tenant: Tenant) -> BudgetState:
        return Ledger(tenant, store.get(tenant, key_id), month, now(), changing=False).standing(billed)

    return await registry.read(caller.organization, read)


async def renew_allowance(registry: Registry, caller: Caller, key_id: str, renewal: AllowanceRequest) -> Allowance:
    billed = await _billed(registry.context, caller.organization, key_id, renewal.month)

    def renew(tenant: Tenant) -> Allowance:
        return Ledger(tenant, store.get(tenant, key_id), renewal.month, now()).renew(renewal, billed)

    # Not a `change`: turns must not wait behind a large `apply`, and the ledger has its own lock.
    return await registry.context.db.write(lambda connection: registry.call(connection, caller.organization, renew))


async def _billed(context: Context, organization: str, key_id: str, month: date) -> Amounts | None:
    """None while the aggregator is away, which must not stop turns: the ledger holds without it."""
    totals = await context.shared.get(_open_totals, context)
    with suppress(Unavailable):
        return await totals.get((organization, key_id, month))
    return None


def _open_totals(context: Context) -> AbstractAsyncContextManager[_Totals]:
    async def load(asked: tuple[str, str, date]) -> Amounts:
        organization, key_id, month = asked
        spent = await spent_by(Registry(context), organization, [key_id], month)
        return against_limit(spent[key_id])

    return nullcontext(Cache(load, fresh=1))
