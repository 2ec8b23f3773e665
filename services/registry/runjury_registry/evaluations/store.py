"""Reading evaluations and their versions. A draft is found only with `drafts=True`."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Column, Row, Select, select

from runjury_base.pages import Page
from runjury_base.problems import FieldError, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion, VersionSummary
from runjury_contracts.evaluations.evaluations import (
    EvaluationFields,
    EvaluationSpec,
    EvaluationSummary,
    EvaluationVersion,
)
from runjury_kit.database.pagination import Paging
from runjury_kit.transport import Document
from runjury_registry.agents import store as agents
from runjury_registry.drafts import store as drafts
from runjury_registry.drafts.store import visible
from runjury_registry.evaluations.tables import evaluation_versions, evaluations
from runjury_registry.evaluations.versions import OWNER
from runjury_registry.models.domain import named_in
from runjury_registry.scenarios import domain as scenario_rules
from runjury_registry.scenarios.domain import named_models
from runjury_registry.tenant import Tenant
from runjury_registry.test_sets import domain as test_set_rules
from runjury_registry.test_sets import store as test_sets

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


def get_for(tenant: Tenant, caller: Caller, name: str, version: int | None = None) -> EvaluationVersion:
    """A key has to reach all agents of the newest version, and of the one that it asks for."""
    found = get(tenant, name, version, drafts=caller.sees_drafts)
    newest = get(tenant, name) if version and caller.agents else found
    if not caller.reaches(*found.agents, *newest.agents):
        raise _not_found(name, version)
    return found


def warnings(tenant: Tenant, evaluation: EvaluationSpec | EvaluationVersion) -> list[FieldError]:
    """Warnings are never stored, as they depend on the agents' newest versions."""
    players = agents_of(tenant, evaluation)
    of_test_set = test_set_rules.warnings(evaluation.test_set, players) if evaluation.test_set else ()
    return [
        warning.under("scenarios", position)
        for position, scenario in enumerate(evaluation.scenarios)
        for warning in scenario_rules.warnings(scenario, players)
    ] + [warning.under("test_set") for warning in of_test_set]


def with_warnings(tenant: Tenant, evaluation: EvaluationVersion) -> EvaluationVersion:
    return evaluation.model_copy(update={"warnings": warnings(tenant, evaluation)})


def agents_of(tenant: Tenant, evaluation: EvaluationFields) -> list[AgentVersion]:
    return [agent for name in evaluation.agents if (agent := agents.find(tenant, name))]


def newest(tenant: Tenant) -> Iterator[EvaluationVersion]:
    for name in tenant.connection.scalars(select(evaluations.c.identifier).where(tenant.owns(evaluations))).all():
        yield get(tenant, name)


def page(tenant: Tenant, caller: Caller, paging: Paging) -> Page[EvaluationSummary]:
    order = evaluations.c.evaluation_id
    query = _reached(tenant, caller, _summaries(tenant), order)
    return paging.fetch(tenant.connection, query, [order], lambda row: _view(EvaluationSummary, row))


def version_page(tenant: Tenant, caller: Caller, name: str, paging: Paging) -> Page[VersionSummary]:
    versions = evaluation_versions.c
    columns: list[Any] = [versions.version, versions.created_at, versions.agents, _DRAFT]
    query = select(*columns).where(
        versions.evaluation_id == get_for(tenant, caller, name).id, visible(evaluation_versions, caller.sees_drafts)
    )
    query = _reached(tenant, caller, query, versions.version)
    return paging.fetch(tenant.connection, query, [versions.version], lambda row: VersionSummary(**row._mapping))


def _reached(tenant: Tenant, caller: Caller, query: Select[Any], key: Column[Any]) -> Select[Any]:
    """Narrow the query to what the caller reaches. The agents are in a document, which SQL does not read."""
    if caller.agents is None:
        return query
    rows = tenant.connection.execute(query)
    return query.where(key.in_([row._mapping[key] for row in rows if caller.reaches(*row.agents)]))


def _summaries(tenant: Tenant, version: int | None = None) -> Select[Any]:
    head, versions = evaluations.c, evaluation_versions.c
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
    drafts.require_open(tenant, OWNER, get(tenant, name).id, version)
    return get(tenant, name, version, drafts=True)


def models_named_in(tenant: Tenant, evaluation: EvaluationVersion) -> set[str]:
    methods = evaluation.test_set.methods if evaluation.test_set else []
    return named_models(evaluation.scenarios) | named_in(methods) | test_sets.named_models(tenant, evaluation)
