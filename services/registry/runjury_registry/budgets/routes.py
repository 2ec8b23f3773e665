from runjury_contracts.billing.allowances import Allowance, AllowanceRequest, BudgetState
from runjury_kit.web.router import InternalRouter
from runjury_kit.web.routing import AnyCaller
from runjury_registry.budgets import service
from runjury_registry.dependencies import TheRegistry

internal = InternalRouter()


@internal.get("/keys/{key}/standing")
async def key_standing(caller: AnyCaller, registry: TheRegistry, key: str) -> BudgetState:
    return await service.standing(registry, caller, key)


@internal.post("/keys/{key}/allowance")
async def renew_allowance(caller: AnyCaller, registry: TheRegistry, key: str, renewal: AllowanceRequest) -> Allowance:
    return await service.renew_allowance(registry, caller, key, renewal)
