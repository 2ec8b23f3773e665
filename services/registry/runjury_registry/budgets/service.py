"""Holding keys to their monthly limits, by the ledger and by the totals that the aggregator keeps."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from datetime import date

from sqlalchemy import Connection

from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.billing.allowances import (
    Allowance,
    AllowanceRequest,
    Amounts,
    BudgetState,
    against_limit,
    month_of,
)
from runjury_contracts.billing.usage import MonthOf, Spent, SpentByKey
from runjury_kit.cache import Cache
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_registry.budgets.store import Ledger
from runjury_registry.keys import store as keys
from runjury_registry.tenant import Registry, Tenant

_Totals = Cache[tuple[str, str, date], Amounts]
"""By organization, key and month."""


async def spent_by(registry: Registry, organization: str, ids: Sequence[str], month: date) -> dict[str, Spent]:
    """What each key has spent, together with the keys that draw on it. Raises Unavailable."""
    families = await registry.read(organization, keys.families, ids)
    asked = MonthOf(keys=sorted({key for family in families.values() for key in family}), month=month)
    aggregator = registry.context.peer("aggregator")
    own = (await aggregator.ask(organization, "/internal/usage", SpentByKey, asked, wait=1)).keys
    return {key: Spent.total(own[one] for one in family if one in own) for key, family in families.items()}


async def standing(registry: Registry, caller: Caller, key_id: str) -> BudgetState:
    month = month_of(now())
    billed = await _billed(registry.context, caller.organization, key_id, month)

    def read(tenant: Tenant) -> BudgetState:
        return Ledger(tenant, keys.get(tenant, key_id), month, now(), changing=False).standing(billed)

    return await registry.read(caller.organization, read)


async def renew_allowance(registry: Registry, caller: Caller, key_id: str, renewal: AllowanceRequest) -> Allowance:
    billed = await _billed(registry.context, caller.organization, key_id, renewal.month)

    def renew(connection: Connection) -> Allowance:
        with registry.tenant(connection, caller.organization) as tenant:
            return Ledger(tenant, keys.get(tenant, key_id), renewal.month, now()).renew(renewal, billed)

    # Not a `change`: turns must not wait behind a large `apply`, and the ledger has its own lock.
    return await registry.context.db.write(renew)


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
