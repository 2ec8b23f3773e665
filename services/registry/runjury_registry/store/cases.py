"""The cases of evaluations' versions."""

from collections.abc import Sequence

from sqlalchemy import select

from runjury_base.ids import digest
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.evaluations.test_sets import Case, TestSet, TestSetSummary
from runjury_kit.database.statements import chunks, insert_new
from runjury_registry.domain.sameness import canonical
from runjury_registry.tables.versions import cases, evaluation_versions
from runjury_registry.tenant import Tenant


def keep(tenant: Tenant, evaluation_id: str, given: Sequence[Case]) -> list[str]:
    """Store those that are new, and return the ids of all."""
    ids = [digest(canonical(case))[:24] for case in given]
    owner = {"organization": tenant.organization, "evaluation_id": evaluation_id}
    for some in chunks(zip(ids, given, strict=True), 1000):
        rows = [{**owner, "id": at, "named_model": c.method and c.method.named_model, "content": c} for at, c in some]
        insert_new(tenant.connection, cases, rows)
    return ids


def ids_of(tenant: Tenant, evaluation: EvaluationSummary) -> list[str]:
    versions = evaluation_versions.c
    wanted = (versions.evaluation_id == evaluation.id) & (versions.version == evaluation.version)
    return tenant.connection.scalar(select(versions.case_ids).where(wanted)) or []


def load(tenant: Tenant, evaluation_id: str, ids: Sequence[str]) -> list[Case]:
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
    return TestSet(methods=terms.methods, values=terms.values, cases=load(tenant, evaluation_id, ids))


def named_models(tenant: Tenant, evaluation: EvaluationSummary) -> set[str]:
    """By the cases' own methods."""
    naming = (cases.c.evaluation_id == evaluation.id) & cases.c.named_model.is_not(None)
    current = set(ids_of(tenant, evaluation))
    rows = tenant.connection.execute(select(cases.c.id, cases.c.named_model).where(naming))
    return {row.named_model for row in rows if row.id in current}
