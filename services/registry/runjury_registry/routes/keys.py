"""Keys."""

from collections.abc import Sequence
from contextlib import suppress

from runjury_base.pages import Page
from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.keys import Key, KeyChange, KeySpec, KeyView, NewKey
from runjury_contracts.billing.allowances import against_limit, month_of
from runjury_kit.database.columns import now
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, Paged, public_router
from runjury_registry.spending import Bills, TheBills
from runjury_registry.store import keys
from runjury_registry.store.allowances import Ledger
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("Keys")


@router.post("/keys", status_code=201)
async def create_key(caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: KeySpec) -> NewKey:
    """The reply is the only time that the key itself is shown. A key grants no more than it has."""
    return await registry.create(attempt, NewKey, lambda tenant: keys.grant(tenant, caller, spec))


@router.get("/keys")
async def list_keys(caller: MayManage, registry: TheRegistry, bills: TheBills, paging: Paged) -> Page[KeyView]:
    """To a key, those that are wider than itself are left out."""
    page = await registry.read(caller.organization, lambda tenant: keys.page(tenant, caller, paging))
    return Page(items=await _views(bills, caller, page.items), next=page.next)


@router.get("/keys/{key}")
async def get_key(caller: MayManage, registry: TheRegistry, bills: TheBills, key: str) -> KeyView:
    found = await registry.read(caller.organization, lambda tenant: keys.overseen(tenant, caller, key))
    return (await _views(bills, caller, [found]))[0]


@router.patch("/keys/{key}")
async def change_key(caller: MayManage, registry: TheRegistry, bills: TheBills, key: str, change: KeyChange) -> KeyView:
    """A monthly limit counts what was already spent this month. It holds within seconds."""
    before = await get_key(caller, registry, bills, key)
    if change.monthly_limit and not before.monthly_limit and before.spent is None:
        raise Unavailable("What the key has spent this month cannot be read now, so it cannot be given a limit.")

    def apply(tenant: Tenant) -> Key:
        changed = keys.change(tenant, caller, key, change)
        if change.monthly_limit and before.spent:
            Ledger(tenant, changed, month_of(now()), now()).reconcile(against_limit(before.spent))
        return changed

    return KeyView(**dict(await registry.change(caller.organization, apply)), spent=before.spent)


@router.delete("/keys/{key}")
async def revoke_key(caller: MayManage, registry: TheRegistry, key: str) -> Key:
    """It stops working within seconds, and a run that it started fails at its next step."""
    return await registry.change(caller.organization, lambda tenant: keys.revoke(tenant, caller, key))


async def _views(bills: Bills, caller: Caller, found: Sequence[Key]) -> list[KeyView]:
    spent = {}
    with suppress(Unavailable):
        spent = await bills.spent(caller.organization, [key.id for key in found], month_of(now()))
    return [KeyView(**dict(key), spent=spent.get(key.id)) for key in found]
