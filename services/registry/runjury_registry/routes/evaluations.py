"""Evaluations, their versions and their scenarios."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable

from runjury_base.limits import Limits
from runjury_base.pages import Page
from runjury_base.problems import refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import VersionSummary
from runjury_contracts.evaluations.evaluations import (
    EvaluationSpec,
    EvaluationSummary,
    EvaluationVersion,
    Scenario,
    ScenarioSpec,
)
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, Paged, VersionNumber, public_router
from runjury_registry.domain.scenarios import content_errors
from runjury_registry.domain.suites import evaluation_errors
from runjury_registry.routes.editing import BasedOn, Edit, Editing, Version
from runjury_registry.store import evaluations, saving_evaluations, scenarios, test_sets
from runjury_registry.tenant import Tenant, TheRegistry
from runjury_registry.uploads import Uploads

router = public_router("Evaluations")


def _shown(tenant: Tenant, caller: Caller, name: str, version: int | None = None) -> EvaluationVersion:
    return evaluations.with_warnings(tenant, evaluations.get_for(tenant, caller, name, version))


def _saved(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion | None) -> EvaluationVersion:
    """The warnings are of `spec`, which has the cases at hand."""
    saved = evaluations.get(tenant, saving_evaluations.save(tenant, caller, spec, old).id)
    return saved.model_copy(update={"warnings": evaluations.warnings(tenant, spec)})


async def checked(
    spec: EvaluationSpec, limits: Limits, save: Callable[[EvaluationSpec], Awaitable[EvaluationVersion]]
) -> EvaluationVersion:
    uploads = Uploads(limits)
    whole = await uploads.with_cases(spec)
    with uploads.errors_in_rows():
        await to_thread(refuse_any, evaluation_errors(whole, limits))
        saved = await save(whole)
    return saved.model_copy(update={"warnings": [*saved.warnings, *uploads.warnings]})


@router.post("/evaluations", status_code=201)
async def create_evaluation(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: EvaluationSpec
) -> EvaluationVersion:
    async def create(whole: EvaluationSpec) -> EvaluationVersion:
        return await registry.create(attempt, EvaluationVersion, lambda tenant: _saved(tenant, caller, whole, None))

    return await checked(spec, registry.limits, create)


@router.get("/evaluations")
async def list_evaluations(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[EvaluationSummary]:
    return await registry.read(caller.organization, lambda tenant: evaluations.page(tenant, caller, paging))


@router.get("/evaluations/{evaluation}")
async def get_evaluation(caller: MayRead, registry: TheRegistry, evaluation: str) -> EvaluationVersion:
    """The newest published version."""
    return await registry.read(caller.organization, lambda tenant: _shown(tenant, caller, evaluation))


@router.put("/evaluations/{evaluation}")
async def replace_evaluation(
    caller: MayManage, registry: TheRegistry, evaluation: str, spec: EvaluationSpec, based_on: BasedOn = None
) -> EvaluationVersion:
    """Another `identifier` renames it and keeps its history. `scenarios`, `test_set` and `run_as` stay if left out."""

    def replace(tenant: Tenant, whole: EvaluationSpec) -> EvaluationVersion:
        old = Edit(caller, evaluation, based_on).open(tenant)
        kept: dict[str, object] = {} if "scenarios" in spec.model_fields_set else {"scenarios": old.scenarios}
        if "test_set" not in spec.model_fields_set:
            kept["test_set"] = test_sets.get(tenant, old)
        return _saved(tenant, caller, whole.model_copy(update=kept), old)

    return await checked(
        spec, registry.limits, lambda whole: registry.change(caller.organization, lambda tenant: replace(tenant, whole))
    )


@router.delete("/evaluations/{evaluation}", status_code=204)
async def delete_evaluation(caller: MayManage, registry: TheRegistry, evaluation: str) -> None:
    """Erases it, and within moments its runs and their turns in every service. This cannot be undone."""
    await registry.change(
        caller.organization, lambda tenant: saving_evaluations.remove(tenant, Edit(caller, evaluation).open(tenant))
    )


@router.get("/evaluations/{evaluation}/versions")
async def list_evaluation_versions(
    caller: MayRead, registry: TheRegistry, evaluation: str, paging: Paged
) -> Page[VersionSummary]:
    return await registry.read(
        caller.organization, lambda tenant: evaluations.version_page(tenant, caller, evaluation, paging)
    )


@router.get("/evaluations/{evaluation}/versions/{version}")
async def get_evaluation_version(
    caller: MayRead, registry: TheRegistry, evaluation: str, version: VersionNumber
) -> EvaluationVersion:
    return await registry.read(caller.organization, lambda tenant: _shown(tenant, caller, evaluation, version))


@router.post("/evaluations/{evaluation}/scenarios", status_code=201)
async def add_scenario(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, edit: Editing, spec: ScenarioSpec
) -> EvaluationVersion:
    """Answers with the new version, in which the scenario is the last."""
    await to_thread(refuse_any, content_errors(spec, registry.limits))
    return await registry.create(
        attempt, EvaluationVersion, lambda tenant: scenarios.add(tenant, edit.open(tenant), spec)
    )


@router.get("/evaluations/{evaluation}/scenarios/{scenario}")
async def get_scenario(
    caller: MayRead, registry: TheRegistry, evaluation: str, scenario: str, version: Version = None
) -> Scenario:
    found = await registry.read(caller.organization, lambda t: evaluations.get_for(t, caller, evaluation, version))
    return scenarios.get(found, scenario)


@router.put("/evaluations/{evaluation}/scenarios/{scenario}")
async def replace_scenario(
    caller: MayManage, registry: TheRegistry, edit: Editing, scenario: str, spec: ScenarioSpec
) -> EvaluationVersion:
    await to_thread(refuse_any, content_errors(spec, registry.limits))
    return await registry.change(
        caller.organization, lambda tenant: scenarios.replace(tenant, edit.open(tenant), scenario, spec)
    )


@router.delete("/evaluations/{evaluation}/scenarios/{scenario}")
async def delete_scenario(caller: MayManage, registry: TheRegistry, edit: Editing, scenario: str) -> EvaluationVersion:
    return await registry.change(
        caller.organization, lambda tenant: scenarios.remove(tenant, edit.open(tenant), scenario)
    )
