from runjury_base.documents import Page
from runjury_contracts.agents.models import Connection, ModelSpec, ModelTest, ModelUses, ModelView
from runjury_contracts.billing.prices import Prices
from runjury_kit.web.dependencies import AnyCaller, Idempotent, MayManageAll, MayRead, Paged
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.models import service, store, testing, uses

router = Router("Models", capabilities=[])
internal = InternalRouter()


@router.post("/models", status_code=201)
async def create_model(caller: MayManageAll, registry: TheRegistry, attempt: Idempotent, spec: ModelSpec) -> ModelView:
    return await service.create_model(registry, caller, attempt, spec)


@router.get("/models", any_query=True)
async def list_models(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[ModelView]:
    return await registry.read(caller.organization, store.page, paging)


@router.get("/models/{model}", any_query=True)
async def get_model(caller: MayRead, registry: TheRegistry, model: str) -> ModelView:
    """It has `has_api_key` and `header_names` in place of its secrets."""
    return await registry.read(caller.organization, store.get, model)


@router.put("/models/{model}")
async def replace_model(caller: MayManageAll, registry: TheRegistry, model: str, spec: ModelSpec) -> ModelView:
    """A new address or secret reaches every agent version. A new `name` or `parameters` reaches only new versions."""
    return await service.replace_model(registry, caller, model, spec)


@router.delete("/models/{model}", status_code=204)
async def delete_model(caller: MayManageAll, registry: TheRegistry, model: str) -> None:
    """Refused while it is the default judge, or the newest version of an agent or evaluation uses it."""
    await service.delete_model(registry, caller, model)


@router.get("/models/{model}/uses")
async def model_uses(caller: MayManageAll, registry: TheRegistry, model: str) -> ModelUses:
    """Every version that calls it. Those that outlive it work again once a model has its identifier."""
    return await registry.read(caller.organization, uses.of_model, caller, model)


@router.post("/models/{model}/test", audited=False)
async def test_model(caller: MayManageAll, registry: TheRegistry, model: str) -> ModelTest:
    """Asks it for one word. A model that does not work is no error: the reply says why.

    No key is charged, so a key that is held to a monthly limit is refused.
    """
    return await testing.test_model(registry, caller, model)


@internal.get("/prices")
async def model_prices(caller: AnyCaller, registry: TheRegistry) -> Prices:
    return await registry.read(caller.organization, store.prices)


@internal.get("/models/{model}/connection")
async def model_connection(caller: AnyCaller, registry: TheRegistry, model: str) -> Connection:
    return await registry.read(caller.organization, store.connection, model)
