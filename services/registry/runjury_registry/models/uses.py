"""Which versions and drafts call a model."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal

from sqlalchemy import exists, select

from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import ModelUse, ModelUses
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_registry.agents import store as agents
from runjury_registry.agents.tables import agent_versions
from runjury_registry.drafts.store import visible
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.tables import cases, evaluation_versions
from runjury_registry.models import store
from runjury_registry.models.domain import named_in
from runjury_registry.organizations import store as organizations
from runjury_registry.tenant import Tenant

Version = AgentVersion | EvaluationVersion


def of_model(tenant: Tenant, caller: Caller, name: str) -> ModelUses:
    model = store.get(tenant, name).identifier
    live = {(version.id, version.version) for version in serving(tenant, model)}
    uses: list[ModelUse] = []
    if "agents" not in caller.off:
        uses += _grouped("agent", _agent_versions(tenant, model, caller.sees_drafts), live)
    if "evaluations" not in caller.off:
        uses += _grouped("evaluation", _evaluation_versions(tenant, model, caller.sees_drafts), live)
    return ModelUses(default_judge=organizations.settings(tenant).default_judge == model, uses=uses)


def serving(tenant: Tenant, model: str) -> list[Version]:
    """The versions that callers, runs and schedules get without naming a number."""
    versions: list[Version] = [*agents.serving(tenant), *evaluations.newest(tenant)]
    return [version for version in versions if _calls(tenant, version, model)]


def _calls(tenant: Tenant, version: Version, model: str) -> bool:
    if isinstance(version, AgentVersion):
        return model in (version.model, *named_in(version.live_checks))
    return model == version.judge_model or model in evaluations.models_named_in(tenant, version)


def _agent_versions(tenant: Tenant, model: str, drafts: bool) -> Iterator[Version]:
    stored = agent_versions.c
    query = select(stored.agent_id, stored.version).where(tenant.owns(agent_versions), visible(agent_versions, drafts))
    query = query.where(store.mentions(stored.content, model)).order_by(stored.agent_id, stored.version.desc())
    for agent_id, number in tenant.connection.execute(query).all():
        if _calls(tenant, version := agents.get(tenant, agent_id, number, drafts=drafts), model):
            yield version


def _evaluation_versions(tenant: Tenant, model: str, drafts: bool) -> Iterator[Version]:
    stored = evaluation_versions.c
    by_a_case = exists().where(cases.c.evaluation_id == stored.evaluation_id, cases.c.named_model == model)
    by_a_check = store.mentions(stored.scenarios, model) | store.mentions(stored.test_set, model)
    query = select(stored.evaluation_id, stored.version).where(tenant.owns(evaluation_versions))
    query = query.where(visible(evaluation_versions, drafts), (stored.judge_model == model) | by_a_check | by_a_case)
    query = query.order_by(stored.evaluation_id, stored.version.desc())
    for evaluation_id, number in tenant.connection.execute(query).all():
        if _calls(tenant, version := evaluations.get(tenant, evaluation_id, number, drafts=drafts), model):
            yield version


def _grouped(
    kind: Literal["agent", "evaluation"], versions: Iterator[Version], live: set[tuple[str, int]]
) -> Sequence[ModelUse]:
    uses = []
    for (owner, identifier), own in groupby(versions, attrgetter("id", "identifier")):
        is_draft = {version.version: version.draft for version in own}
        use = ModelUse(
            kind=kind,
            identifier=identifier,
            serving=any((owner, number) in live for number in is_draft),
            versions=[number for number in is_draft if not is_draft[number]],
            drafts=[number for number in is_draft if is_draft[number]],
        )
        uses.append(use)
    return sorted(uses, key=attrgetter("identifier"))
