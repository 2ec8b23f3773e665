"""What other services ask about keys."""

from sqlalchemy import Connection

from runjury_contracts.access.keys import Key, KeyLookup
from runjury_contracts.billing.allowances import Allowance, AllowanceRequest, BudgetState, month_of
from runjury_kit.database.columns import now
from runjury_kit.web.routing import AnyCaller, TheContext, internal_router
from runjury_registry.spending import TheBills
from runjury_registry.store import keys
from runjury_registry.store.allowances import Ledger
from runjury_registry.tenant import Tenant, TheRegistry

router = internal_router()


@router.post("/keys/lookup")
async def look_up_key(caller: AnyCaller, registry: TheRegistry, lookup: KeyLookup) -> Key:
    return await registry.read(caller.organization, lambda tenant: keys.with_hash(tenant, lookup.token_hash))


@router.get("/keys/{key}")
async def key_state(caller: AnyCaller, registry: TheRegistry, key: str) -> Key:
    return await registry.read(caller.organization, lambda tenant: keys.get(tenant, key))


@router.get("/keys/{key}/standing")
async def key_standing(caller: AnyCaller, registry: TheRegistry, bills: TheBills, key: str) -> BudgetState:
    month = month_of(now())
    billed = await bills.recent(caller.organization, key, month)

    def standing(tenant: Tenant) -> BudgetState:
        return Ledger(tenant, keys.get(tenant, key), month, now(), changing=False).standing(billed)

    return await registry.read(caller.organization, standing)


@router.post("/keys/{key}/allowance")
async def renew_allowance(
    caller: AnyCaller, context: TheContext, bills: TheBills, key: str, renewal: AllowanceRequest
) -> Allowance:
    billed = await bills.recent(caller.organization, key, renewal.month)

    def renew(connection: Connection) -> Allowance:
        tenant = Tenant(connection, caller.organization, context.keyring, context.settings.limits, context.outbox)
        return Ledger(tenant, keys.get(tenant, key), renewal.month, now()).renew(renewal, billed)

    # Not a `change`: turns must not wait behind a large `apply`, and the ledger has its own lock.
    return await context.db.write(renew)
