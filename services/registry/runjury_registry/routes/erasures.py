"""Erasure."""

from runjury_base.pages import Page
from runjury_contracts.turns.erasures import Erasure, ErasureRequest
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManageAll, Paged, public_router
from runjury_registry.store import erasures
from runjury_registry.tenant import TheRegistry

router = public_router("Erasure")


@router.post("/erasures", status_code=202)
async def create_erasure(
    caller: MayManageAll, registry: TheRegistry, attempt: Idempotent, request: ErasureRequest
) -> Erasure:
    """Has every service erase what the thread or user has said so far. Counts stay. This cannot be undone."""
    return await registry.create(attempt, Erasure, lambda tenant: erasures.order(tenant, request, caller.actor))


@router.get("/erasures")
async def list_erasures(caller: MayManageAll, registry: TheRegistry, paging: Paged) -> Page[Erasure]:
    """Newest first."""
    return await registry.read(caller.organization, lambda tenant: erasures.page(tenant, paging))


@router.get("/erasures/{erasure}")
async def get_erasure(caller: MayManageAll, registry: TheRegistry, erasure: str) -> Erasure:
    """Its status is `erased` once every service has finished."""
    return await registry.read(caller.organization, lambda tenant: erasures.get(tenant, erasure))
