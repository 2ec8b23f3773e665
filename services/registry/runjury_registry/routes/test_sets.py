"""An evaluation's test set, and its cases."""

from typing import Annotated

from fastapi import Path

from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_checks.methods import methods_after
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, Paged, public_router
from runjury_registry.routes.editing import Editing, Version
from runjury_registry.store import evaluations, test_sets
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("Test sets")
Position = Annotated[int, Path(ge=0, description="From 0. Send `based_on` too, as an edit may have moved the cases.")]


@router.get("/evaluations/{evaluation}/test-set")
async def get_test_set(caller: MayRead, registry: TheRegistry, evaluation: str, version: Version = None) -> TestSet:
    """With all its cases."""
    found = await registry.read(
        caller.organization, lambda t: test_sets.get(t, evaluations.get_for(t, caller, evaluation, version))
    )
    if found is None:
        raise Refused(404, "The evaluation has no test set.")
    return found


@router.put("/evaluations/{evaluation}/test-set")
async def replace_test_set(
    caller: MayManage, registry: TheRegistry, edit: Editing, test_set: TestSet
) -> EvaluationVersion:
    """Of `cases`, `methods` and `values`, one that is left out stays as it is. Default methods follow the cases."""

    def replace(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant)
        given = {name: getattr(test_set, name) for name in test_set.model_fields_set}
        stored = test_sets.get(tenant, old)
        if "cases" in given:
            given.setdefault("methods", methods_after(stored, test_set.cases))
        return test_sets.replace(tenant, old, (stored or test_set).model_copy(update=given))

    return await registry.change(caller.organization, replace)


@router.delete("/evaluations/{evaluation}/test-set")
async def delete_test_set(caller: MayManage, registry: TheRegistry, edit: Editing) -> EvaluationVersion:
    return await registry.change(caller.organization, lambda t: test_sets.replace(t, edit.open(t), None))


@router.get("/evaluations/{evaluation}/test-set/cases")
async def list_cases(
    caller: MayRead, registry: TheRegistry, evaluation: str, paging: Paged, version: Version = None
) -> Page[NumberedCase]:
    """In the table's order."""
    return await registry.read(
        caller.organization,
        lambda tenant: test_sets.page(tenant, evaluations.get_for(tenant, caller, evaluation, version), paging),
    )


@router.post("/evaluations/{evaluation}/test-set/cases", status_code=201)
async def add_case(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, edit: Editing, case: Case
) -> EvaluationVersion:
    """At the end. The first case starts the test set."""
    return await registry.create(attempt, EvaluationVersion, lambda t: test_sets.edit(t, edit.open(t), None, case))


@router.put("/evaluations/{evaluation}/test-set/cases/{position}")
async def replace_case(
    caller: MayManage, registry: TheRegistry, edit: Editing, position: Position, case: Case
) -> EvaluationVersion:
    return await registry.change(caller.organization, lambda t: test_sets.edit(t, edit.open(t), position, case))


@router.delete("/evaluations/{evaluation}/test-set/cases/{position}")
async def delete_case(caller: MayManage, registry: TheRegistry, edit: Editing, position: Position) -> EvaluationVersion:
    return await registry.change(caller.organization, lambda t: test_sets.edit(t, edit.open(t), position, None))
