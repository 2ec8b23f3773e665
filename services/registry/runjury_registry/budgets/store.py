"""The ledger of each monthly limit: what each process has used and holds, and what was spent outside of these."""

import math
from datetime import date, datetime
from typing import Any

from sqlalchemy import Row, select

from runjury_contracts.access.keys import Key, Unit
from runjury_contracts.billing.allowances import (
    RECLAIMED_AFTER,
    UNITS,
    Allowance,
    AllowanceRequest,
    Amounts,
    BudgetState,
    nothing,
)
from runjury_kit.database.statements import lock
from runjury_registry.budgets.tables import allowances
from runjury_registry.tenant import Tenant

_OUTSIDE = ""
"""The holder of what usage shows and no process has reported: published turns, a crash, the time before the limit."""
BLOCKS = 20
"""A block is at most this part of the limit."""
_SHARES = 8
"""Nor is it more than this part of what is left, so that near the limit nobody holds much."""
_SMALLEST: Amounts = {"turns": 1, "tokens": 1, "cost": 1e-6}


class Ledger:
    """One key's month. Each process holds a block of the limit, and reports what it has used when it renews that."""

    def __init__(self, tenant: Tenant, key: Key, month: date, now: datetime, *, changing: bool = True) -> None:
        self._tenant = tenant
        self._place = {"key": key.id, "month": month}
        self._now = now
        self._limits = key.monthly_limit.figures if key.monthly_limit else {}
        self._own = (allowances.c.key == key.id) & (allowances.c.month == month)
        if changing:
            lock(tenant.connection, allowances.name, key.id)
        self._rows: dict[str, Row[Any]] = {
            row.holder: row for row in tenant.connection.execute(select(allowances).where(self._own))
        }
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
        self._tenant.delete(allowances, self._own, allowances.c.holder == holder)
        place = {**self._place, "holder": holder}
        self._tenant.insert(allowances, **place, sequence=sequence, used=used, granted=granted, renewed_at=self._now)
