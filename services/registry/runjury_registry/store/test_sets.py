"""Reading and editing a test set. An edit makes a new version of its evaluation."""

from runjury_base.pages import Page
from runjury_base.problems import invalid_field, not_found, refuse_any
from runjury_checks.methods import methods_after
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet
from runjury_kit.database.paging import Paging
from runjury_registry.domain import test_sets as rules
from runjury_registry.store import cases, evaluations, organizations
from runjury_registry.store.evaluation_versions import Measured, revise
from runjury_registry.tenant import Tenant


def get(tenant: Tenant, evaluation: EvaluationVersion) -> TestSet | None:
    if evaluation.test_set is None:
        return None
    return cases.test_set_of(tenant, evaluation.id, evaluation.test_set, cases.ids_of(tenant, evaluation))


def replace(tenant: Tenant, evaluation: EvaluationVersion, test_set: TestSet | None) -> EvaluationVersion:
    if test_set:
        refuse_any(rules.content_errors(test_set, tenant.limits))
        cast, bench = evaluations.agents_of(tenant, evaluation), organizations.bench(tenant)
        refuse_any(rules.fit_errors(test_set, cast, evaluation.judge_model, bench))
    measured = Measured.stored(tenant, evaluation).with_test_set(tenant, evaluation.id, test_set)
    return revise(tenant, evaluation, measured, rules.methods_of(test_set) if test_set else ())


def page(tenant: Tenant, evaluation: EvaluationVersion, paging: Paging) -> Page[NumberedCase]:
    """In the table's order. The cursor is a position, so that a reader can also jump to one."""
    cursor, ids = paging.cursor or "0", cases.ids_of(tenant, evaluation)
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise invalid_field("cursor", "is not a position in the test set")
    start, end = int(cursor), int(cursor) + paging.limit
    found = enumerate(cases.load(tenant, evaluation.id, ids[start:end]), start)
    items = [NumberedCase(position=position, **dict(case)) for position, case in found]
    return Page(items=items, next=str(end) if end < len(ids) else None)


def edit(tenant: Tenant, evaluation: EvaluationVersion, position: int | None, case: Case | None) -> EvaluationVersion:
    """With no position the case is added at the end, and with no case the one at that position is removed."""
    test_set = get(tenant, evaluation) or TestSet()
    at = len(test_set.cases) if position is None else position
    if position is not None and at >= len(test_set.cases):
        raise not_found("case at position", position)
    edited = [*test_set.cases[:at], *([case] if case else []), *test_set.cases[at + 1 :]]
    changes = {"cases": edited, "methods": methods_after(test_set, edited)}
    return replace(tenant, evaluation, test_set.model_copy(update=changes))
