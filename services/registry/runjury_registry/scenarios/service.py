"""Editing one scenario, which makes a new version of its evaluation."""

from asyncio import to_thread

from runjury_base.problems import not_found, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion, Scenario, ScenarioSpec
from runjury_kit.idempotency import Attempt
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.service import Edit
from runjury_registry.organizations import store as organizations
from runjury_registry.scenarios import domain
from runjury_registry.tenant import Registry, Tenant


async def get_scenario(
    registry: Registry, caller: Caller, name: str, version: int | None, scenario_id: str
) -> Scenario:
    return _get(await registry.read(caller.organization, evaluations.get_for, caller, name, version), scenario_id)


async def add_scenario(
    registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, spec: ScenarioSpec
) -> EvaluationVersion:
    def add(tenant: Tenant) -> EvaluationVersion:
        return append(tenant, edit.open(tenant, caller), spec)

    await to_thread(refuse_any, domain.content_errors(spec, registry.limits))
    return await registry.perform_once(edit.operation(caller, "add_scenario"), attempt, EvaluationVersion, add)


async def replace_scenario(
    registry: Registry, caller: Caller, edit: Edit, scenario_id: str, spec: ScenarioSpec
) -> EvaluationVersion:
    def replace(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        new = _checked(tenant, old, spec, _get(old, scenario_id).id)
        content = _with(tenant, old, [new if one.id == new.id else one for one in old.scenarios])
        return versions.revise(tenant, old, content, domain.checks_of(spec))

    await to_thread(refuse_any, domain.content_errors(spec, registry.limits))
    return await registry.perform(edit.operation(caller, "replace_scenario", scenario=scenario_id), replace)


async def delete_scenario(registry: Registry, caller: Caller, edit: Edit, scenario_id: str) -> EvaluationVersion:
    def delete(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        gone = _get(old, scenario_id)
        return versions.revise(tenant, old, _with(tenant, old, [one for one in old.scenarios if one is not gone]))

    return await registry.perform(edit.operation(caller, "delete_scenario", scenario=scenario_id), delete)


def append(tenant: Tenant, old: EvaluationVersion, spec: ScenarioSpec, author: str | None = None) -> EvaluationVersion:
    """With an `author`, the new version is a draft."""
    refuse_any(domain.count_errors(len(old.scenarios) + 1, tenant.limits))
    content = _with(tenant, old, [*old.scenarios, _checked(tenant, old, spec)])
    return versions.revise(tenant, old, content, domain.checks_of(spec), author)


def _get(evaluation: EvaluationVersion, scenario_id: str) -> Scenario:
    for scenario in evaluation.scenarios:
        if scenario.id == scenario_id:
            return scenario
    raise not_found("scenario", scenario_id)


def _checked(tenant: Tenant, old: EvaluationVersion, spec: ScenarioSpec, scenario_id: str | None = None) -> Scenario:
    # Only this scenario is checked, so that several which an agent's change has broken can be mended one by one.
    players = evaluations.agents_of(tenant, old)
    refuse_any(domain.fit_errors(spec, players, old.judge_model, organizations.judge_pool(tenant)))
    return domain.identified(spec, scenario_id)


def _with(tenant: Tenant, old: EvaluationVersion, scenarios: list[Scenario]) -> versions.VersionContent:
    return versions.VersionContent.stored(tenant, old)._replace(scenarios=scenarios)
