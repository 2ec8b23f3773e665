"""Editing one scenario, which makes a new version of its evaluation."""

from runjury_base.problems import not_found, refuse_any
from runjury_contracts.evaluations.evaluations import EvaluationVersion, Scenario, ScenarioSpec
from runjury_registry.domain import scenarios as rules
from runjury_registry.store import evaluations, organizations
from runjury_registry.store.evaluation_versions import Measured, revise
from runjury_registry.tenant import Tenant


def get(evaluation: EvaluationVersion, scenario_id: str) -> Scenario:
    for scenario in evaluation.scenarios:
        if scenario.id == scenario_id:
            return scenario
    raise not_found("scenario", scenario_id)


def add(
    tenant: Tenant, evaluation: EvaluationVersion, spec: ScenarioSpec, author: str | None = None
) -> EvaluationVersion:
    """With an `author`, the new version is a draft."""
    refuse_any(rules.count_errors(len(evaluation.scenarios) + 1, tenant.limits))
    measured = _with(tenant, evaluation, [*evaluation.scenarios, _checked(tenant, evaluation, spec)])
    return revise(tenant, evaluation, measured, rules.checks_of(spec), author)


def replace(tenant: Tenant, evaluation: EvaluationVersion, scenario_id: str, spec: ScenarioSpec) -> EvaluationVersion:
    new = _checked(tenant, evaluation, spec, get(evaluation, scenario_id).id)
    measured = _with(tenant, evaluation, [new if old.id == new.id else old for old in evaluation.scenarios])
    return revise(tenant, evaluation, measured, rules.checks_of(spec))


def remove(tenant: Tenant, evaluation: EvaluationVersion, scenario_id: str) -> EvaluationVersion:
    gone = get(evaluation, scenario_id)
    return revise(
        tenant, evaluation, _with(tenant, evaluation, [one for one in evaluation.scenarios if one is not gone])
    )


def _checked(
    tenant: Tenant, evaluation: EvaluationVersion, spec: ScenarioSpec, scenario_id: str | None = None
) -> Scenario:
    # Only this scenario is checked, so that several which an agent's change has broken can be mended one by one.
    cast, bench = evaluations.agents_of(tenant, evaluation), organizations.bench(tenant)
    refuse_any(rules.fit_errors(spec, cast, evaluation.judge_model, bench))
    return rules.identified(spec, scenario_id)


def _with(tenant: Tenant, evaluation: EvaluationVersion, scenarios: list[Scenario]) -> Measured:
    return Measured.stored(tenant, evaluation)._replace(scenarios=scenarios)
