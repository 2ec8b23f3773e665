"""Reading and editing a test set. An edit makes a new version of its evaluation."""

from functools import partial

from runjury_base.pages import Page
from runjury_base.problems import FieldError, Refused, not_found, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet
from runjury_grading.methods import methods_after
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.service import Edit
from runjury_registry.organizations import store as organizations
from runjury_registry.tenant import Registry, Tenant
from runjury_registry.test_sets import domain, store


async def get_test_set(registry: Registry, caller: Caller, name: str, version: int | None) -> TestSet:
    def read(tenant: Tenant) -> TestSet:
        if found := store.get(tenant, evaluations.get_for(tenant, caller, name, version)):
            return found
        raise Refused(404, "The evaluation has no test set.")

    return await registry.read(caller.organization, read)


async def replace_test_set(registry: Registry, caller: Caller, edit: Edit, test_set: TestSet) -> EvaluationVersion:
    def replace(tenant: Tenant) -> EvaluationVersion:
        old = edit.open(tenant, caller)
        given = {name: getattr(test_set, name) for name in test_set.model_fields_set}
        stored = store.get(tenant, old)
        if "cases" in given:
            given.setdefault("methods", methods_after(stored, test_set.cases))
        return save(tenant, old, (stored or test_set).model_copy(update=given))

    return await registry.perform(edit.operation(caller, "replace_test_set"), replace)


async def delete_test_set(registry: Registry, caller: Caller, edit: Edit) -> EvaluationVersion:
    def delete(tenant: Tenant) -> EvaluationVersion:
        return save(tenant, edit.open(tenant, caller), None)

    return await registry.perform(edit.operation(caller, "delete_test_set"), delete)


async def list_cases(
    registry: Registry, caller: Caller, name: str, version: int | None, paging: Paging
) -> Page[NumberedCase]:
    def read(tenant: Tenant) -> Page[NumberedCase]:
        return store.page(tenant, evaluations.get_for(tenant, caller, name, version), paging)

    return await registry.read(caller.organization, read)


async def add_case(registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, case: Case) -> EvaluationVersion:
    add = partial(_splice, caller=caller, edit=edit, position=None, new=[case])
    return await registry.perform_once(edit.operation(caller, "add_case"), attempt, EvaluationVersion, add)


async def replace_case(registry: Registry, caller: Caller, edit: Edit, position: int, case: Case) -> EvaluationVersion:
    operation = edit.operation(caller, "replace_case", position=position)
    return await registry.perform(operation, _splice, caller, edit, position, [case])


async def delete_case(registry: Registry, caller: Caller, edit: Edit, position: int) -> EvaluationVersion:
    operation = edit.operation(caller, "delete_case", position=position)
    return await registry.perform(operation, _splice, caller, edit, position, [])


def save(tenant: Tenant, old: EvaluationVersion, test_set: TestSet | None) -> EvaluationVersion:
    if test_set:
        refuse_any(errors_in(tenant, old, test_set))
    content = versions.VersionContent.stored(tenant, old).with_test_set(tenant, old.id, test_set)
    return versions.revise(tenant, old, content, domain.methods_of(test_set) if test_set else ())


def errors_in(tenant: Tenant, evaluation: EvaluationVersion, test_set: TestSet) -> list[FieldError]:
    """What is wrong with the test set itself, or else where it does not fit the evaluation."""
    if errors := list(domain.content_errors(test_set, tenant.limits)):
        return errors
    players = evaluations.agents_of(tenant, evaluation)
    return list(domain.fit_errors(test_set, players, evaluation.judge_model, organizations.judge_pool(tenant)))


def _splice(tenant: Tenant, caller: Caller, edit: Edit, position: int | None, new: list[Case]) -> EvaluationVersion:
    """Put the new cases in the place of the one at that position, or with no position at the end."""
    old = edit.open(tenant, caller)
    test_set = store.get(tenant, old) or TestSet()
    at = len(test_set.cases) if position is None else position
    if position is not None and at >= len(test_set.cases):
        raise not_found("case at position", position)
    edited = [*test_set.cases[:at], *new, *test_set.cases[at + 1 :]]
    changes = {"cases": edited, "methods": methods_after(test_set, edited)}
    return save(tenant, old, test_set.model_copy(update=changes))
