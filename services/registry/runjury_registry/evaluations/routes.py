from typing import Annotated

from pydantic import Field

from runjury_base.documents import Page
from runjury_contracts.agents.agents import VersionSummary
from runjury_contracts.evaluations.evaluations import (
    EvaluationNames,
    EvaluationSpec,
    EvaluationSummary,
    EvaluationVersion,
    Scenario,
    ScenarioSpec,
)
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet
from runjury_kit.web.dependencies import AnyCaller, Idempotent, MayManage, MayRead, Paged, VersionNumber
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.dependencies import BasedOn, Editing, TheRegistry, Version
from runjury_registry.evaluations import service, store

router = Router("Evaluations", capabilities=["agents", "evaluations"])
test_sets = Router("Test sets", capabilities=["agents", "evaluations"])
internal = InternalRouter()
Position = Annotated[int, Field(ge=0, description="From 0. Send `based_on` too, as an edit may have moved the cases.")]


@router.post("/evaluations", status_code=201)
async def create_evaluation(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: EvaluationSpec
) -> EvaluationVersion:
    return await service.create_evaluation(registry, caller, attempt, spec)


@router.get("/evaluations")
async def list_evaluations(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[EvaluationSummary]:
    """Without their scenarios."""
    return await registry.read(caller.organization, store.page, caller, paging)


@router.get("/evaluations/{evaluation}")
async def get_evaluation(caller: MayRead, registry: TheRegistry, evaluation: str) -> EvaluationVersion:
    """The newest published version."""
    return await registry.read(caller.organization, service.get_evaluation, caller, evaluation)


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
    """Their numbers and times."""
    return await registry.read(caller.organization, store.version_page, caller, evaluation, paging)


@router.get("/evaluations/{evaluation}/versions/{version}")
async def get_evaluation_version(
    caller: MayRead, registry: TheRegistry, evaluation: str, version: VersionNumber
) -> EvaluationVersion:
    return await registry.read(caller.organization, service.get_evaluation, caller, evaluation, version)


@internal.get("/evaluation-names")
async def evaluation_names(caller: AnyCaller, registry: TheRegistry) -> EvaluationNames:
    return await registry.read(caller.organization, store.names)


@internal.get("/evaluations/{evaluation:path}")
async def evaluation_summary(caller: AnyCaller, registry: TheRegistry, evaluation: str) -> EvaluationSummary:
    return await registry.read(caller.organization, store.get_for, caller, evaluation)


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
    return await registry.read(caller.organization, service.get_scenario, caller, evaluation, version, scenario)


@router.put("/evaluations/{evaluation}/scenarios/{scenario}")
async def replace_scenario(
    caller: MayManage, registry: TheRegistry, edit: Editing, scenario: str, spec: ScenarioSpec
) -> EvaluationVersion:
    return await service.replace_scenario(registry, caller, edit, scenario, spec)


@router.delete("/evaluations/{evaluation}/scenarios/{scenario}")
async def delete_scenario(caller: MayManage, registry: TheRegistry, edit: Editing, scenario: str) -> EvaluationVersion:
    return await service.delete_scenario(registry, caller, edit, scenario)


@test_sets.get("/evaluations/{evaluation}/test-set")
async def get_test_set(caller: MayRead, registry: TheRegistry, evaluation: str, version: Version = None) -> TestSet:
    """With all its cases."""
    return await registry.read(caller.organization, service.get_test_set, caller, evaluation, version)


@test_sets.put("/evaluations/{evaluation}/test-set")
async def replace_test_set(
    caller: MayManage, registry: TheRegistry, edit: Editing, test_set: TestSet
) -> EvaluationVersion:
    """Of `cases`, `methods` and `values`, one that is left out stays as it is. Default methods follow the cases."""
    return await service.replace_test_set(registry, caller, edit, test_set)


@test_sets.delete("/evaluations/{evaluation}/test-set")
async def delete_test_set(caller: MayManage, registry: TheRegistry, edit: Editing) -> EvaluationVersion:
    return await service.delete_test_set(registry, caller, edit)


@test_sets.get("/evaluations/{evaluation}/test-set/cases")
async def list_cases(
    caller: MayRead, registry: TheRegistry, evaluation: str, paging: Paged, version: Version = None
) -> Page[NumberedCase]:
    """In the table's order."""
    return await registry.read(caller.organization, service.list_cases, caller, evaluation, version, paging)


@test_sets.post("/evaluations/{evaluation}/test-set/cases", status_code=201)
async def add_case(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, edit: Editing, case: Case
) -> EvaluationVersion:
    """At the end. The first case starts the test set."""
    return await service.add_case(registry, caller, attempt, edit, case)


@test_sets.put("/evaluations/{evaluation}/test-set/cases/{position}")
async def replace_case(
    caller: MayManage, registry: TheRegistry, edit: Editing, position: Position, case: Case
) -> EvaluationVersion:
    return await service.replace_case(registry, caller, edit, position, case)


@test_sets.delete("/evaluations/{evaluation}/test-set/cases/{position}")
async def delete_case(caller: MayManage, registry: TheRegistry, edit: Editing, position: Position) -> EvaluationVersion:
    return await service.delete_case(registry, caller, edit, position)
