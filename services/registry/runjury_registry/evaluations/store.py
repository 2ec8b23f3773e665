"""Reading evaluations, their versions and their cases. A draft is found only with `drafts=True`."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Column, Row, Select, select

from runjury_base.documents import Page
from runjury_base.ids import digest
from runjury_base.problems import FieldError, invalid_field, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion, VersionSummary
from runjury_contracts.evaluations.evaluations import (
    EvaluationFields,
    EvaluationNames,
    EvaluationSpec,
    EvaluationSummary,
    EvaluationVersion,
)
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet, TestSetSummary
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import chunks
from runjury_kit.transport import Document
from runjury_registry.agents import store as agents
from runjury_registry.drafts.store import history, require_open, visible
from runjury_registry.equality import canonical
from runjury_registry.evaluations import domain
from runjury_registry.evaluations.tables import cases, evaluation_versions, evaluations
from runjury_registry.models.domain import EvaluationSetup, named_in
from runjury_registry.organizations.store import judge_pool
from runjury_registry.refusals import in_each, under
from runjury_registry.tenant import Tenant

OWNER = evaluation_versions.c.evaluation_id
_DRAFT = evaluation_versions.c.pending.is_not(None).label("draft")


def find(tenant: Tenant, name: str, version: int | None = None, *, drafts: bool = False) -> EvaluationVersion | None:
    versions = evaluation_versions.c
    query = _summaries(tenant, version).add_columns(versions.scenarios, versions.test_set)
    wanted = tenant.names(evaluations, name) & visible(evaluation_versions, drafts)
    row = tenant.connection.execute(query.where(wanted)).first()
    return _view(EvaluationVersion, row) if row else None


def get(tenant: Tenant, name: str, version: int | None = None, *, drafts: bool = False) -> EvaluationVersion:
    if found := find(tenant, name, version, drafts=drafts):
        return found
    raise _not_found(name, version)


def summary(tenant: Tenant, name: str) -> EvaluationSummary | None:
    """Of the newest version, without reading its scenarios."""
    row = tenant.connection.execute(_summaries(tenant).where(tenant.names(evaluations, name))).first()
    return _view(EvaluationSummary, row) if row else None


def get_for(tenant: Tenant, caller: Caller, name: str, version: int | None = None) -> EvaluationVersion:
    """A key has to reach all agents of the newest version, and of the one that it asks for."""
    found = get(tenant, name, version, drafts=caller.sees_drafts)
    newest = get(tenant, name) if version and caller.agents else found
    if not caller.reaches(*found.agents, *newest.agents):
        raise _not_found(name, version)
    return found


def warnings(tenant: Tenant, evaluation: EvaluationSpec | EvaluationVersion) -> list[FieldError]:
    """Warnings are never stored, as they depend on the agents' newest versions."""
    in_use = agents_of(tenant, evaluation)
    of_test_set = domain.test_set_warnings(evaluation.test_set, in_use) if evaluation.test_set else ()
    of_scenarios = in_each("scenarios", evaluation.scenarios, domain.scenario_warnings, in_use)
    return [*of_scenarios, *under(of_test_set, "test_set")]


def with_warnings(tenant: Tenant, evaluation: EvaluationVersion) -> EvaluationVersion:
    return evaluation.model_copy(update={"warnings": warnings(tenant, evaluation)})


def agents_of(tenant: Tenant, evaluation: EvaluationFields) -> list[AgentVersion]:
    return [agent for name in evaluation.agents if (agent := agents.find(tenant, name))]


def setup_of(tenant: Tenant, evaluation: EvaluationFields) -> EvaluationSetup:
    return EvaluationSetup(agents_of(tenant, evaluation), evaluation.judge_model, judge_pool(tenant))


def newest(tenant: Tenant) -> Iterator[EvaluationVersion]:
    for name in tenant.connection.scalars(select(evaluations.c.identifier).where(tenant.owns(evaluations))).all():
        yield get(tenant, name)


def names(tenant: Tenant) -> EvaluationNames:
    query = select(evaluations.c.evaluation_id, evaluations.c.identifier).where(tenant.owns(evaluations))
    return EvaluationNames(identifiers={row.evaluation_id: row.identifier for row in tenant.connection.execute(query)})


def page(tenant: Tenant, caller: Caller, paging: Paging) -> Page[EvaluationSummary]:
    order = evaluations.c.evaluation_id
    query = _reached(tenant, caller, _summaries(tenant), order)
    return paging.fetch(tenant.connection, query, [order], lambda row: _view(EvaluationSummary, row))


def version_page(tenant: Tenant, caller: Caller, name: str, paging: Paging) -> Page[VersionSummary]:
    versions = evaluation_versions.c
    query = history(OWNER, get_for(tenant, caller, name).id, caller.sees_drafts).add_columns(versions.agents)
    query = _reached(tenant, caller, query, versions.version)
    return paging.fetch(tenant.connection, query, [versions.version], lambda row: VersionSummary(**row._mapping))


def _reached(tenant: Tenant, caller: Caller, query: Select[Any], key: Column[Any]) -> Select[Any]:
    """Narrow the query to what the caller reaches. The agents are in a document, which SQL does not read."""
    if caller.agents is None:
        return query
    rows = tenant.connection.execute(query)
    return query.where(key.in_([row._mapping[key] for row in rows if caller.reaches(*row.agents)]))


def _summaries(tenant: Tenant, version: int | None = None) -> Select[Any]:
    head = evaluations.c
    versions = evaluation_versions.c
    return (
        select(head.evaluation_id, head.identifier, head.description, head.min_score, head.run_as)
        .add_columns(versions.version, versions.agents, versions.judge_model, versions.created_at, _DRAFT)
        .join_from(evaluations, evaluation_versions, head.evaluation_id == versions.evaluation_id)
        .where(tenant.owns(evaluations), versions.version == (head.version if version is None else version))
    )


def _view(shape: type[Document], row: Row[Any]) -> Document:
    return shape.model_validate({**row._mapping, "id": row.evaluation_id}, extra="ignore")


def _not_found(name: str, version: int | None) -> Exception:
    return not_found("evaluation", name if version is None else f"{name}@{version}")


def get_draft(tenant: Tenant, name: str, version: int) -> EvaluationVersion:
    require_open(tenant, OWNER, get(tenant, name).id, version)
    return get(tenant, name, version, drafts=True)


def models_named_in(tenant: Tenant, evaluation: EvaluationVersion) -> set[str]:
    methods = evaluation.test_set.methods if evaluation.test_set else []
    naming = (cases.c.evaluation_id == evaluation.id) & cases.c.named_model.is_not(None)
    current = set(case_ids(tenant, evaluation))
    rows = tenant.connection.execute(select(cases.c.id, cases.c.named_model).where(naming))
    by_cases = {row.named_model for row in rows if row.id in current}
    return domain.named_models(evaluation.scenarios) | named_in(methods) | by_cases


def load_test_set(tenant: Tenant, evaluation: EvaluationVersion) -> TestSet | None:
    if evaluation.test_set is None:
        return None
    return test_set_of(tenant, evaluation.id, evaluation.test_set, case_ids(tenant, evaluation))


def page_of_cases(tenant: Tenant, evaluation: EvaluationVersion, paging: Paging) -> Page[NumberedCase]:
    """Cases in the table's order. The cursor is a position, so that a reader can also jump to one."""
    cursor = paging.cursor or "0"
    ids = case_ids(tenant, evaluation)
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise invalid_field("cursor", "is not a position in the test set")
    start = int(cursor)
    end = start + paging.limit
    found = enumerate(_load_cases(tenant, evaluation.id, ids[start:end]), start)
    items = [NumberedCase(position=position, **dict(case)) for position, case in found]
    return Page(items=items, next=str(end) if end < len(ids) else None)


def keep_cases(tenant: Tenant, evaluation_id: str, given: Sequence[Case]) -> list[str]:
    """Store those that are new, and return the ids of all."""
    ids = [digest(canonical(case))[:24] for case in given]
    owner = {"evaluation_id": evaluation_id}
    for some in chunks(zip(ids, given, strict=True), 1000):
        rows = [{**owner, "id": at, "named_model": c.method and c.method.named_model, "content": c} for at, c in some]
        tenant.insert_new(cases, rows)
    return ids


def case_ids(tenant: Tenant, evaluation: EvaluationSummary) -> list[str]:
    versions = evaluation_versions.c
    wanted = (versions.evaluation_id == evaluation.id) & (versions.version == evaluation.version)
    return tenant.scalar(versions.case_ids, wanted) or []


def _load_cases(tenant: Tenant, evaluation_id: str, ids: Sequence[str]) -> list[Case]:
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
    return TestSet(methods=terms.methods, values=terms.values, cases=_load_cases(tenant, evaluation_id, ids))
