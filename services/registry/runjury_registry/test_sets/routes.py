from typing import Annotated

from fastapi import Path

from runjury_base.pages import Page
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.router import Router
from runjury_kit.web.routing import MayManage, MayRead, Paged
from runjury_registry.dependencies import Editing, TheRegistry, Version
from runjury_registry.test_sets import service

router = Router("Test sets", capabilities=["agents", "evaluations"])
Position = Annotated[int, Path(ge=0, description="From 0. Send `based_on` too, as an edit may have moved the cases.")]


@router.get("/evaluations/{evaluation}/test-set")
async def get_test_set(caller: MayRead, registry: TheRegistry, evaluation: str, version: Version = None) -> TestSet:
    """With all its cases."""
    return await service.get_test_set(registry, caller, evaluation, version)


@router.put("/evaluations/{evaluation}/test-set")
async def replace_test_set(
    caller: MayManage, registry: TheRegistry, edit: Editing, test_set: TestSet
) -> EvaluationVersion:
    """Of `cases`, `methods` and `values`, one that is left out stays as it is. Default methods follow the cases."""
    return await service.replace_test_set(registry, caller, edit, test_set)


@router.delete("/evaluations/{evaluation}/test-set")
async def delete_test_set(caller: MayManage, registry: TheRegistry, edit: Editing) -> EvaluationVersion:
    return await service.delete_test_set(registry, caller, edit)


@router.get("/evaluations/{evaluation}/test-set/cases")
async def list_cases(
    caller: MayRead, registry: TheRegistry, evaluation: str, paging: Paged, version: Version = None
) -> Page[NumberedCase]:
    """In the table's order."""
    return await service.list_cases(registry, caller, evaluation, version, paging)


@router.post("/evaluations/{evaluation}/test-set/cases", status_code=201)
async def add_case(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, edit: Editing, case: Case
) -> EvaluationVersion:
    """At the end. The first case starts the test set."""
    return await service.add_case(registry, caller, attempt, edit, case)


@router.put("/evaluations/{evaluation}/test-set/cases/{position}")
async def replace_case(
    caller: MayManage, registry: TheRegistry, edit: Editing, position: Position, case: Case
) -> EvaluationVersion:
    return await service.replace_case(registry, caller, edit, position, case)


@router.delete("/evaluations/{evaluation}/test-set/cases/{position}")
async def delete_case(caller: MayManage, registry: TheRegistry, edit: Editing, position: Position) -> EvaluationVersion:
    return await service.delete_case(registry, caller, edit, position)
