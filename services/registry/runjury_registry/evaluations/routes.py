from runjury_base.pages import Page
from runjury_contracts.agents.agents import VersionSummary
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationSummary, EvaluationVersion
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.router import InternalRouter, Router
from runjury_kit.web.routing import AnyCaller, MayManage, MayRead, Paged, VersionNumber
from runjury_registry.dependencies import BasedOn, TheRegistry
from runjury_registry.evaluations import service, store

router = Router("Evaluations", capabilities=["agents", "evaluations"])
internal = InternalRouter()


@router.post("/evaluations", status_code=201)
async def create_evaluation(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: EvaluationSpec
) -> EvaluationVersion:
    return await service.create_evaluation(registry, caller, attempt, spec)


@router.get("/evaluations")
async def list_evaluations(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[EvaluationSummary]:
    return await registry.read(caller.organization, store.page, caller, paging)


@router.get("/evaluations/{evaluation}")
async def get_evaluation(caller: MayRead, registry: TheRegistry, evaluation: str) -> EvaluationVersion:
    """The newest published version."""
    return await service.get_evaluation(registry, caller, evaluation)


@router.put("/evaluations/{evaluation}")
async def replace_evaluation(
    caller: MayManage, registry: TheRegistry, evaluation: str, spec: EvaluationSpec, based_on: BasedOn = None
) -> EvaluationVersion:
    """Another `identifier` renames it and keeps its history. `scenarios`, `test_set` and `run_as` stay if left out."""
    return await service.replace_evaluation(registry, caller, service.Edit(evaluation, based_on), spec)


@router.delete("/evaluations/{evaluation}", status_code=204)
async def delete_evaluation(caller: MayManage, registry: TheRegistry, evaluation: str) -> None:
    """Erases it, and within moments its runs and their turns in every service. This cannot be undone."""
    await service.delete_evaluation(registry, caller, evaluation)


@router.get("/evaluations/{evaluation}/versions")
async def list_evaluation_versions(
    caller: MayRead, registry: TheRegistry, evaluation: str, paging: Paged
) -> Page[VersionSummary]:
    return await registry.read(caller.organization, store.version_page, caller, evaluation, paging)


@router.get("/evaluations/{evaluation}/versions/{version}")
async def get_evaluation_version(
    caller: MayRead, registry: TheRegistry, evaluation: str, version: VersionNumber
) -> EvaluationVersion:
    return await service.get_evaluation(registry, caller, evaluation, version)


@internal.get("/evaluations/{evaluation:path}")
async def evaluation_summary(caller: AnyCaller, registry: TheRegistry, evaluation: str) -> EvaluationSummary:
    return await registry.read(caller.organization, store.get_for, caller, evaluation)
