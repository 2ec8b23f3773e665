from runjury_base.documents import Page
from runjury_contracts.access.keys import Key, KeyChange, KeyLookup, KeySpec, KeyView, NewKey
from runjury_contracts.billing.allowances import Allowance, AllowanceRequest, BudgetState
from runjury_kit.web.dependencies import AnyCaller, Idempotent, MayManage, Paged
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.keys import budgets, service, store

router = Router("Keys", capabilities=[])
internal = InternalRouter()


@router.post("/keys", status_code=201)
async def create_key(caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: KeySpec) -> NewKey:
    """The reply is the only time that the key itself is shown. A key grants no more than it has."""
    return await service.create_key(registry, caller, attempt, spec)


@router.get("/keys")
async def list_keys(caller: MayManage, registry: TheRegistry, paging: Paged) -> Page[KeyView]:
    """To a key, those that are wider than itself are left out."""
    return await service.list_keys(registry, caller, paging)


@router.get("/keys/{key}")
async def get_key(caller: MayManage, registry: TheRegistry, key: str) -> KeyView:
    """With what it has spent this month."""
    return await service.get_key(registry, caller, key)


@router.patch("/keys/{key}")
async def change_key(caller: MayManage, registry: TheRegistry, key: str, change: KeyChange) -> KeyView:
    """A monthly limit counts what was already spent this month. It holds within seconds."""
    return await service.change_key(registry, caller, key, change)


@router.delete("/keys/{key}")
async def revoke_key(caller: MayManage, registry: TheRegistry, key: str) -> Key:
    """It stops working within seconds, and a run that it started fails at its next step."""
    return await service.revoke_key(registry, caller, key)


@internal.post("/keys/lookup")
async def look_up_key(caller: AnyCaller, registry: TheRegistry, lookup: KeyLookup) -> Key:
    return await registry.read(caller.organization, store.with_hash, lookup.token_hash)


@internal.get("/keys/{key}")
async def key_state(caller: AnyCaller, registry: TheRegistry, key: str) -> Key:
    return await registry.read(caller.organization, store.get, key)


@internal.get("/keys/{key}/standing")
async def key_standing(caller: AnyCaller, registry: TheRegistry, key: str) -> BudgetState:
    return await budgets.standing(registry, caller, key)


@internal.post("/keys/{key}/allowance")
async def renew_allowance(caller: AnyCaller, registry: TheRegistry, key: str, renewal: AllowanceRequest) -> Allowance:
    return await budgets.renew_allowance(registry, caller, key, renewal)
