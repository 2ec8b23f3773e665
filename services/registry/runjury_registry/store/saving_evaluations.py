"""Saving and deleting a whole evaluation."""

from collections.abc import Iterator

from runjury_base.field_errors import suggest
from runjury_base.ids import new_id
from runjury_base.problems import FieldError, Location, refuse_any, taken
from runjury_contracts.access.callers import Caller
from runjury_contracts.checks import BaseCheck
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion
from runjury_contracts.evaluations.suites import AppliedItem, Change
from runjury_contracts.events.events import Deletion, DeletionOrdered
from runjury_registry.domain import scenarios as rules
from runjury_registry.domain import test_sets
from runjury_registry.store import agents, credentials, evaluation_versions, evaluations, organizations, run_as
from runjury_registry.store.evaluation_versions import Measured, described
from runjury_registry.tables import schema
from runjury_registry.tables import versions as tables
from runjury_registry.tenant import Tenant


def save(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion | None) -> AppliedItem:
    """Save `spec` over `old`, which may have another identifier."""
    for position, name in enumerate(spec.agents):
        caller.require_agent(name, ["agents", position])
    if (other := evaluations.find(tenant, spec.identifier)) and (old is None or other.id != old.id):
        raise taken("evaluation", spec.identifier)
    if old and "run_as" not in spec.model_fields_set:
        spec = spec.model_copy(update={"run_as": old.run_as})
    if spec.run_as and spec.run_as != (old and old.run_as):
        run_as.check(tenant, caller, spec.run_as)
    refuse_any(reference_errors(tenant, caller, spec))
    evaluation_id = old.id if old else new_id("EVL")
    if old:
        evaluation_versions.set_head(tenant, evaluation_id, **described(spec))
    else:
        tenant.insert(tables.evaluations, evaluation_id=evaluation_id, version=0, **described(spec))
    rotated = credentials.keep(tenant, evaluation_id, checks_of(spec), evaluation_id)
    version = evaluation_versions.publish(tenant, evaluation_id, measured(tenant, evaluation_id, spec, old), old)
    change: Change = "updated" if old else "created"
    if old and not rotated and (old.version, described(old)) == (version, described(spec)):
        change = "unchanged"
    return AppliedItem(id=evaluation_id, identifier=spec.identifier, change=change, version=version)


def measured(tenant: Tenant, evaluation_id: str, spec: EvaluationSpec, old: EvaluationVersion | None) -> Measured:
    scenarios = rules.carry_ids(spec.scenarios, old.scenarios if old else [])
    return Measured(spec.agents, spec.judge_model, scenarios).with_test_set(tenant, evaluation_id, spec.test_set)


def remove(tenant: Tenant, evaluation: EvaluationVersion) -> None:
    deletion = Deletion(kind="evaluation", id=evaluation.id)
    schema.erase(tenant.connection, tenant.organization, deletion)
    order = DeletionOrdered(source="registry", organization=tenant.organization, data=deletion)
    tenant.outbox.add(tenant.connection, [order])


def reference_errors(tenant: Tenant, caller: Caller, spec: EvaluationSpec) -> Iterator[FieldError]:
    cast, bench = evaluations.agents_of(tenant, spec), organizations.bench(tenant)
    found = {agent.identifier for agent in cast}
    for position, name in enumerate(spec.agents):
        if name in found:
            continue
        if caller.sees_drafts and agents.find(tenant, name, drafts=True):
            yield FieldError.at(["agents", position], f"{name!r} has only drafts; publish one first")
        else:
            known = (agent.identifier for agent in agents.newest(tenant, caller))
            yield FieldError.at(["agents", position], f"there is no agent {name!r}{suggest(name, known)}")
    if spec.judge_model and (objection := bench.objection(spec.judge_model)):
        yield FieldError.at(["judge_model"], objection)
    for position, scenario in enumerate(spec.scenarios):
        for error in rules.fit_errors(scenario, cast, spec.judge_model, bench):
            yield error.under("scenarios", position)
    if spec.test_set:
        yield from (
            error.under("test_set") for error in test_sets.fit_errors(spec.test_set, cast, spec.judge_model, bench)
        )


def checks_of(spec: EvaluationSpec) -> Iterator[tuple[Location, BaseCheck]]:
    for position, scenario in enumerate(spec.scenarios):
        yield from ((["scenarios", position, *location], check) for location, check in rules.checks_of(scenario))
    if spec.test_set:
        yield from ((["test_set", *location], method) for location, method in test_sets.methods_of(spec.test_set))
