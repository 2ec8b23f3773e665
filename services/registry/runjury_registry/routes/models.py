"""Models. No reply holds a secret."""

from runjury_base.pages import Page
from runjury_base.problems import invalid_field, taken
from runjury_contracts.agents.models import ModelSpec, ModelView
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManageAll, MayRead, Paged, public_router
from runjury_registry.store import models, uses
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("Models")


@router.post("/models", status_code=201)
async def create_model(caller: MayManageAll, registry: TheRegistry, attempt: Idempotent, spec: ModelSpec) -> ModelView:
    def create(tenant: Tenant) -> ModelView:
        if models.exists(tenant, spec.identifier):
            raise taken("model", spec.identifier)
        return models.get(tenant, models.save(tenant, spec).id)

    return await registry.create(attempt, ModelView, create)


@router.get("/models")
async def list_models(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[ModelView]:
    return await registry.read(caller.organization, lambda tenant: models.page(tenant, paging))


@router.get("/models/{model}")
async def get_model(caller: MayRead, registry: TheRegistry, model: str) -> ModelView:
    return await registry.read(caller.organization, lambda tenant: models.get(tenant, model))


@router.put("/models/{model}")
async def replace_model(caller: MayManageAll, registry: TheRegistry, model: str, spec: ModelSpec) -> ModelView:
    """A new address or secret reaches every agent version. A new `name` or `parameters` reaches only new versions."""

    def replace(tenant: Tenant) -> ModelView:
        if models.get(tenant, model).identifier != spec.identifier:
            raise invalid_field("identifier", "a model cannot be renamed")
        return models.get(tenant, models.save(tenant, spec).id)

    return await registry.change(caller.organization, replace)


@router.delete("/models/{model}", status_code=204)
async def delete_model(caller: MayManageAll, registry: TheRegistry, model: str) -> None:
    """Refused while the newest version of an agent or evaluation uses it."""

    def delete(tenant: Tenant) -> None:
        found = models.get(tenant, model)
        uses.refuse_any(found.identifier, uses.of_model(tenant, found.identifier))
        models.remove(tenant, found)

    await registry.change(caller.organization, delete)
