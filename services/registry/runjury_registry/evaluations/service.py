"""Making, replacing and deleting evaluations, and editing their scenarios and test sets. An edit makes a version."""

from asyncio import to_thread
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from runjury_base.documents import Page
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, not_found, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion, Scenario, ScenarioSpec
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet
from runjury_grading.methods import methods_after
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_registry.evaluations import domain, store, versions
from runjury_registry.evaluations.schedules import schedule_warnings
from runjury_registry.evaluations.uploads import checked
from runjury_registry.refusals import too_many, warned
from runjury_registry.tenant import Operation, Registry, Tenant


@dataclass(frozen=True)
class Edit:
    """Which version of an evaluation a caller means to change: the newest, or a draft."""

    evaluation: str
    based_on: int | None = None
    draft: int | None = None

    def open(self, tenant: Tenant, caller: Caller) -> EvaluationVersion:
        """That version. Raises Refused if the caller cannot see it, or if it is no longer the one that they edited."""
        found = store.get_for(tenant, caller, self.evaluation)
        if self.draft:
            if not caller.sees_drafts:
                raise not_found("draft", self.draft)
            found = store.get_draft(tenant, self.evaluation, self.draft)
        if self.based_on not in (None, found.version):
            now_at = f"the {'draft' if self.draft else 'evaluation'} is now at version {found.version}"
            detail = f"This edit is based on version {self.based_on}, but {now_at}."
            raise Refused(409, detail, [FieldError.at(["based_on"], "is not the newest version")])
        return found

    def operation(self, caller: Caller, action: str, **target: object) -> Operation:
        named = {"evaluation": self.evaluation, **target}
        return Operation(caller, action, named, returns="evaluation", draft=bool(self.draft))


def get_evaluation(tenant: Tenant, caller: Caller, name: str, version: int | None = None) -> EvaluationVersion:
    return store.with_warnings(tenant, store.get_for(tenant, caller, name, version))


async def create_evaluation(
    registry: Registry, caller: Caller, attempt: Attempt, spec: EvaluationSpec
) -> EvaluationVersion:
    operation = Operation(caller, "create_evaluation", returns="evaluation")
    async with checked(spec, registry.limits, domain.evaluation_errors) as (whole, warnings):
        return warned(
            await registry.perform_once(operation, attempt, EvaluationVersion, _save, caller, whole, None), warnings
        )


async def replace_evaluation(registry: Registry, caller: Caller, edit: Edit, spec: EvaluationSpec) -> EvaluationVersion:
    def replace(tenant: Tenant, whole: EvaluationSpec) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        kept: dict[str, object] = {} if "scenarios" in spec.model_fields_set else {"scenarios": old.scenarios}
        if "test_set" not in spec.model_fields_set:
            kept["test_set"] = store.load_test_set(tenant, old)
        return _save(tenant, caller, whole.model_copy(update=kept), old)

    before = await registry.read(caller.organization, store.summary, edit.evaluation)
    async with checked(spec, registry.limits, domain.evaluation_errors) as (whole, warnings):
        saved = await registry.perform(edit.operation(caller, "replace_evaluation"), replace, whole)
    return warned(saved, [*warnings, *await schedule_warnings(registry, caller, before, saved.agents)])


async def delete_evaluation(registry: Registry, caller: Caller, name: str) -> None:
    def delete(tenant: Tenant) -> None:
        versions.remove(tenant, store.get_for(tenant, caller, name))

    await registry.perform(Operation(caller, "delete_evaluation", {"evaluation": name}), delete)


def _save(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion | None) -> EvaluationVersion:
    saved = store.get(tenant, versions.save(tenant, caller, spec, old).id)
    # These are the warnings of `spec`, which has the cases at hand.
    return warned(saved, store.warnings(tenant, spec))


def get_scenario(tenant: Tenant, caller: Caller, name: str, version: int | None, scenario_id: str) -> Scenario:
    return _scenario(store.get_for(tenant, caller, name, version), scenario_id)


async def add_scenario(
    registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, spec: ScenarioSpec
) -> EvaluationVersion:
    def add(tenant: Tenant) -> EvaluationVersion:
        return append_scenario(tenant, edit.open(tenant, caller), spec)

    await to_thread(refuse_any, domain.scenario_errors(spec, registry.limits))
    return await registry.perform_once(edit.operation(caller, "add_scenario"), attempt, EvaluationVersion, add)


async def replace_scenario(
    registry: Registry, caller: Caller, edit: Edit, scenario_id: str, spec: ScenarioSpec
) -> EvaluationVersion:
    def replace(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        new = _checked_scenario(tenant, old, spec, _scenario(old, scenario_id).id)
        return _save_scenarios(tenant, old, [new if one.id == new.id else one for one in old.scenarios], spec)

    await to_thread(refuse_any, domain.scenario_errors(spec, registry.limits))
    return await registry.perform(edit.operation(caller, "replace_scenario", scenario=scenario_id), replace)


async def delete_scenario(registry: Registry, caller: Caller, edit: Edit, scenario_id: str) -> EvaluationVersion:
    def delete(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        gone = _scenario(old, scenario_id)
        return _save_scenarios(tenant, old, [one for one in old.scenarios if one is not gone], None)

    return await registry.perform(edit.operation(caller, "delete_scenario", scenario=scenario_id), delete)


def append_scenario(
    tenant: Tenant, old: EvaluationVersion, spec: ScenarioSpec, author: str | None = None
) -> EvaluationVersion:
    """With an `author`, the new version is a draft."""
    refuse_any(too_many("scenarios", len(old.scenarios) + 1, tenant.limits))
    return _save_scenarios(tenant, old, [*old.scenarios, _checked_scenario(tenant, old, spec)], spec, author)


def _scenario(evaluation: EvaluationVersion, scenario_id: str) -> Scenario:
    for scenario in evaluation.scenarios:
        if scenario.id == scenario_id:
            return scenario
    raise not_found("scenario", scenario_id)


def _checked_scenario(
    tenant: Tenant, old: EvaluationVersion, spec: ScenarioSpec, scenario_id: str | None = None
) -> Scenario:
    # Only this scenario is checked, so that several which an agent's change has broken can be mended one by one.
    refuse_any(domain.scenario_fit_errors(spec, store.setup_of(tenant, old)))
    return domain.identified(spec, scenario_id)


def _save_scenarios(
    tenant: Tenant,
    old: EvaluationVersion,
    scenarios: list[Scenario],
    new: ScenarioSpec | None,
    author: str | None = None,
) -> EvaluationVersion:
    content = versions.VersionContent.stored(tenant, old)._replace(scenarios=scenarios)
    return versions.revise(tenant, old, content, domain.scenario_checks(new) if new else (), author)


def get_test_set(tenant: Tenant, caller: Caller, name: str, version: int | None) -> TestSet:
    if found := store.load_test_set(tenant, store.get_for(tenant, caller, name, version)):
        return found
    raise Refused(404, "The evaluation has no test set.")


async def replace_test_set(registry: Registry, caller: Caller, edit: Edit, test_set: TestSet) -> EvaluationVersion:
    def replace(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        given = {name: getattr(test_set, name) for name in test_set.model_fields_set}
        stored = store.load_test_set(tenant, old)
        if "cases" in given:
            given.setdefault("methods", methods_after(stored, test_set.cases))
        return save_test_set(tenant, old, (stored or test_set).model_copy(update=given))

    return await registry.perform(edit.operation(caller, "replace_test_set"), replace)


async def delete_test_set(registry: Registry, caller: Caller, edit: Edit) -> EvaluationVersion:
    def delete(tenant: Tenant) -> EvaluationVersion:
        return save_test_set(tenant, edit.open(tenant, caller), None)

    return await registry.perform(edit.operation(caller, "delete_test_set"), delete)


def list_cases(tenant: Tenant, caller: Caller, name: str, version: int | None, paging: Paging) -> Page[NumberedCase]:
    return store.page_of_cases(tenant, store.get_for(tenant, caller, name, version), paging)


async def add_case(registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, case: Case) -> EvaluationVersion:
    operation = edit.operation(caller, "add_case")
    return await registry.perform_once(operation, attempt, EvaluationVersion, _splice, caller, edit, None, [case])


async def replace_case(registry: Registry, caller: Caller, edit: Edit, position: int, case: Case) -> EvaluationVersion:
    operation = edit.operation(caller, "replace_case", position=position)
    return await registry.perform(operation, _splice, caller, edit, position, [case])


async def delete_case(registry: Registry, caller: Caller, edit: Edit, position: int) -> EvaluationVersion:
    operation = edit.operation(caller, "delete_case", position=position)
    return await registry.perform(operation, _splice, caller, edit, position, [])


def save_test_set(tenant: Tenant, old: EvaluationVersion, test_set: TestSet | None) -> EvaluationVersion:
    if test_set:
        refuse_any(errors_in(tenant, old, test_set))
    content = versions.VersionContent.stored(tenant, old).with_test_set(tenant, old.id, test_set)
    return versions.revise(tenant, old, content, domain.methods_of(test_set) if test_set else ())


def errors_in(tenant: Tenant, evaluation: EvaluationVersion, test_set: TestSet) -> Iterator[FieldError]:
    """What is wrong with the test set itself, or else where it does not fit the evaluation."""
    if errors := list(islice(domain.test_set_errors(test_set, tenant.limits), MOST_ERRORS)):
        return iter(errors)
    return domain.test_set_fit_errors(test_set, store.setup_of(tenant, evaluation))


def _splice(tenant: Tenant, caller: Caller, edit: Edit, position: int | None, new: list[Case]) -> EvaluationVersion:
    """Put the new cases in the place of the one at that position, or with no position at the end."""
    old = edit.open(tenant, caller)
    test_set = store.load_test_set(tenant, old) or TestSet()
    at = len(test_set.cases) if position is None else position
    if position is not None and at >= len(test_set.cases):
        raise not_found("case at position", position)
    edited = [*test_set.cases[:at], *new, *test_set.cases[at + 1 :]]
    changes = {"cases": edited, "methods": methods_after(test_set, edited)}
    return save_test_set(tenant, old, test_set.model_copy(update=changes))
