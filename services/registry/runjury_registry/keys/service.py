"""Making, changing and revoking keys, and showing them with what they have spent."""

from collections.abc import Sequence
from contextlib import suppress

from runjury_base.documents import Page
from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.keys import Key, KeyChange, KeySpec, KeyView, NewKey
from runjury_contracts.billing.allowances import against_limit, month_of
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_registry.keys import store
from runjury_registry.keys.budgets import Ledger, spent_by
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_key(registry: Registry, caller: Caller, attempt: Attempt, spec: KeySpec) -> NewKey:
    operation = Operation(caller, "create_key", returns="key")
    return await registry.perform_once(operation, attempt, NewKey, store.grant, caller, spec)


async def list_keys(registry: Registry, caller: Caller, paging: Paging) -> Page[KeyView]:
    page = await registry.read(caller.organization, store.page, caller, paging)
    return Page(items=await _with_spending(registry, caller, page.items), next=page.next)


async def get_key(registry: Registry, caller: Caller, key_id: str) -> KeyView:
    key = await registry.read(caller.organization, store.overseen, caller, key_id)
    [view] = await _with_spending(registry, caller, [key])
    return view


async def change_key(registry: Registry, caller: Caller, key_id: str, change: KeyChange) -> KeyView:
    before = await get_key(registry, caller, key_id)
    if change.monthly_limit and not before.monthly_limit and before.spent is None:
        raise Unavailable("What the key has spent this month cannot be read now, so it cannot be given a limit.")

    def save(tenant: Tenant) -> Key:
        changed = store.change(tenant, caller, key_id, change)
        if change.monthly_limit and before.spent:
            Ledger(tenant, changed, month_of(now()), now()).reconcile(against_limit(before.spent))
        return changed

    key = await registry.perform(Operation(caller, "change_key", {"key": key_id}, returns="key"), save)
    [view] = await _with_spending(registry, caller, [key])
    return view


async def revoke_key(registry: Registry, caller: Caller, key_id: str) -> Key:
    operation = Operation(caller, "revoke_key", {"key": key_id}, returns="key")
    return await registry.perform(operation, store.revoke, caller, key_id)


async def _with_spending(registry: Registry, caller: Caller, found: Sequence[Key]) -> list[KeyView]:
    month = month_of(now())
    ids = sorted({one for key in found for one in (key.id, *key.draws_on)})
    spent = {}
    with suppress(Unavailable):
        spent = await spent_by(registry, caller.organization, ids, month)
    counted = {key_id: against_limit(figures) for key_id, figures in spent.items()}

    def view(tenant: Tenant, key: Key) -> KeyView:
        limited = [one for one in (key, *(store.get(tenant, maker) for maker in key.draws_on)) if one.monthly_limit]
        standings = (Ledger(tenant, one, month, now(), changing=False).standing(counted.get(one.id)) for one in limited)
        reached = next((standing.reached for standing in standings if standing.reached), None)
        return KeyView(**dict(key), spent=spent.get(key.id), counted=counted.get(key.id), reached=reached)

    return await registry.read(caller.organization, lambda tenant: [view(tenant, key) for key in found])
