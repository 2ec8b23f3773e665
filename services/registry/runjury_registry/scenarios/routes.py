from runjury_contracts.evaluations.evaluations import EvaluationVersion, Scenario, ScenarioSpec
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.router import Router
from runjury_kit.web.routing import MayManage, MayRead
from runjury_registry.dependencies import Editing, TheRegistry, Version
from runjury_registry.scenarios import service

router = Router("Evaluations", capabilities=["agents", "evaluations"])


@router.post("/evaluations/{evaluation}/scenarios", status_code=201)
async def add_scenario(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, edit: Editing, spec: ScenarioSpec
) -> EvaluationVersion:
    """Answers with the new version, in which the scenario is the last."""
    return await service.add_scenario(registry, caller, attempt, edit, spec)


@router.get("/evaluations/{evaluation}/scenarios/{scenario}")
async def get_scenario(
    caller: MayRead, registry: TheRegistry, evaluation: str, scenario: str, version: Version = None
) -> Scenario:
    return await service.get_scenario(registry, caller, evaluation, version, scenario)


@router.put("/evaluations/{evaluation}/scenarios/{scenario}")
async def replace_scenario(
    caller: MayManage, registry: TheRegistry, edit: Editing, scenario: str, spec: ScenarioSpec
) -> EvaluationVersion:
    return await service.replace_scenario(registry, caller, edit, scenario, spec)


@router.delete("/evaluations/{evaluation}/scenarios/{scenario}")
async def delete_scenario(caller: MayManage, registry: TheRegistry, edit: Editing, scenario: str) -> EvaluationVersion:
    return await service.delete_scenario(registry, caller, edit, scenario)
