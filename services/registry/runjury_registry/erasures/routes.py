from runjury_base.documents import Page
from runjury_contracts.turns.erasures import Erasure, ErasureRequest
from runjury_kit.web.dependencies import Idempotent, MayManageAll, Paged
from runjury_kit.web.router import Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.erasures import service

router = Router("Erasure", capabilities=[])


@router.post("/erasures", status_code=202)
async def create_erasure(
    caller: MayManageAll, registry: TheRegistry, attempt: Idempotent, request: ErasureRequest
) -> Erasure:
    """Has every service erase what the thread or user has said so far. Counts stay. This cannot be undone."""
    return await service.create_erasure(registry, caller, attempt, request)


@router.get("/erasures")
async def list_erasures(caller: MayManageAll, registry: TheRegistry, paging: Paged) -> Page[Erasure]:
    """Newest first."""
    return await registry.read(caller.organization, service.page, paging)


@router.get("/erasures/{erasure}")
async def get_erasure(caller: MayManageAll, registry: TheRegistry, erasure: str) -> Erasure:
    """Its status is `erased` once every service has finished."""
    return await registry.read(caller.organization, service.get, erasure)
