"""The cases of an evaluation's versions."""

from collections.abc import Sequence

from sqlalchemy import select

from runjury_base.ids import digest
from runjury_base.pages import Page
from runjury_base.problems import invalid_field
from runjury_contracts.evaluations.evaluations import EvaluationSummary, EvaluationVersion
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet, TestSetSummary
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import chunks, insert_new
from runjury_registry.equality import canonical
from runjury_registry.evaluations.tables import evaluation_versions
from runjury_registry.tenant import Tenant
from runjury_registry.test_sets.tables import cases


def get(tenant: Tenant, evaluation: EvaluationVersion) -> TestSet | None:
    if evaluation.test_set is None:
        return None
    return test_set_of(tenant, evaluation.id, evaluation.test_set, case_ids(tenant, evaluation))


def page(tenant: Tenant, evaluation: EvaluationVersion, paging: Paging) -> Page[NumberedCase]:
    """Cases in the table's order. The cursor is a position, so that a reader can also jump to one."""
    cursor = paging.cursor or "0"
    ids = case_ids(tenant, evaluation)
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise invalid_field("cursor", "is not a position in the test set")
    start = int(cursor)
    end = start + paging.limit
    found = enumerate(load_cases(tenant, evaluation.id, ids[start:end]), start)
    items = [NumberedCase(position=position, **dict(case)) for position, case in found]
    return Page(items=items, next=str(end) if end < len(ids) else None)


def keep_cases(tenant: Tenant, evaluation_id: str, given: Sequence[Case]) -> list[str]:
    """Store those that are new, and return the ids of all."""
    ids = [digest(canonical(case))[:24] for case in given]
    owner = {"organization": tenant.organization, "evaluation_id": evaluation_id}
    for some in chunks(zip(ids, given, strict=True), 1000):
        rows = [{**owner, "id": at, "named_model": c.method and c.method.named_model, "content": c} for at, c in some]
        insert_new(tenant.connection, cases, rows)
    return ids


def case_ids(tenant: Tenant, evaluation: EvaluationSummary) -> list[str]:
    versions = evaluation_versions.c
    wanted = (versions.evaluation_id == evaluation.id) & (versions.version == evaluation.version)
    return tenant.connection.scalar(select(versions.case_ids).where(wanted)) or []


def load_cases(tenant: Tenant, evaluation_id: str, ids: Sequence[str]) -> list[Case]:
    query = select(cases.c.id, cases.c.content).where(cases.c.evaluation_id == evaluation_id)
    found = {
        row.id: row.content
        for some in chunks(ids)
        for row in tenant.connection.execute(query.where(cases.c.id.in_(some)))
    }
    return [found[case_id] for case_id in ids]


def test_set_of(tenant: Tenant, evaluation_id: str, terms: TestSetSummary | None, ids: Sequence[str]) -> TestSet | None:
    if terms is None:
        return None
    return TestSet(methods=terms.methods, values=terms.values, cases=load_cases(tenant, evaluation_id, ids))


def named_models(tenant: Tenant, evaluation: EvaluationSummary) -> set[str]:
    """The models that the cases' own methods name."""
    naming = (cases.c.evaluation_id == evaluation.id) & cases.c.named_model.is_not(None)
    current = set(case_ids(tenant, evaluation))
    rows = tenant.connection.execute(select(cases.c.id, cases.c.named_model).where(naming))
    return {row.named_model for row in rows if row.id in current}
