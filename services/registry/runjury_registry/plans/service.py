"""Pinning what runs and turns will use, from one snapshot."""

import re
from asyncio import to_thread
from dataclasses import replace

from runjury_base.field_errors import suggest
from runjury_base.functions import function_errors, function_name, is_reference
from runjury_base.ids import derived_id
from runjury_base.problems import invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion, split_version
from runjury_contracts.agents.models import AddressOf, Connection, PinnedModel
from runjury_contracts.agents.resolved import ResolvedAgent, ResolvedAgents, ResolveRequest, TrafficSplit
from runjury_contracts.evaluations.evaluations import EvaluationVersion, Unsaved
from runjury_contracts.live.rollouts import Rollout
from runjury_contracts.runs.runs import RECORDED, RunPlan, RunRequest
from runjury_contracts.runs.unsaved import unsaved_id
from runjury_grading.validation import live_check_errors
from runjury_kit.addresses import sealed_in
from runjury_kit.database.columns import now
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.agents.domain import judge_errors, plan_live
from runjury_registry.agents.tables import agent_versions
from runjury_registry.drafts import provenance
from runjury_registry.drafts import store as drafts
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.domain import methods_of, override_errors, test_set_errors, test_set_fit_errors
from runjury_registry.models import store as models
from runjury_registry.models.domain import EvaluationSetup, JudgePool, named_in
from runjury_registry.organizations import store as organizations
from runjury_registry.rollouts import store as rollouts
from runjury_registry.tenant import Registry, Tenant


def plan_runs(tenant: Tenant, caller: Caller, name: str, request: RunRequest) -> RunPlan:
    evaluation = _evaluation(tenant, caller, name, request.version)
    test_set = evaluations.load_test_set(tenant, evaluation)
    sealed = not tenant.addresses.found_open
    to_run = _agents(tenant, caller, evaluation, request.agent)
    _refuse_stale_overrides(tenant, evaluation, to_run)
    named = evaluations.models_named_in(tenant, evaluation)
    if request.model and request.models:
        raise invalid_field("models", "cannot be combined with model")
    if request.models:
        resolved = _on_each_model(tenant, to_run, request.models, evaluation.judge_model, named)
    else:
        resolved = _resolve_agents(tenant, to_run, request.model, evaluation.judge_model, named)
    saved_from = provenance.sources_of(tenant, evaluation)
    return RunPlan(evaluation=evaluation, test_set=test_set, casts=resolved, saved_from=saved_from, sealed=sealed)


def _plan_unsaved(tenant: Tenant, caller: Caller, unsaved: Unsaved) -> RunPlan:
    published = models.by_identifier(tenant)
    judges = replace(organizations.judge_pool(tenant), models={**published, **unsaved.private_models})
    judge_model = unsaved.judge_model
    if judge_model and (objection := judges.objection(judge_model)):
        raise invalid_field("judge_model", objection)
    placeholder = AgentVersion(id=RECORDED, identifier=RECORDED, version=1, created_at=now())
    agent = _asked_agent(tenant, caller, unsaved.agent) if unsaved.agent else placeholder
    refuse_any(test_set_fit_errors(unsaved.test_set, EvaluationSetup([agent], judge_model, judges)))
    named = named_in(method for _, method in methods_of(unsaved.test_set))
    if unsaved.agent:
        resolved = _resolve_agents(tenant, [agent], unsaved.model, judge_model, named)
    else:
        judge = judges.choose(judge_model, None)
        resolved = [ResolvedAgent(agent=agent, judge=judge, named_judges=judges.pinned(named))]
    evaluation = EvaluationVersion(
        id=unsaved_id(tenant.organization, unsaved.name),
        identifier=unsaved.name,
        version=1,
        created_at=now(),
        agents=[agent.identifier],
        judge_model=judge_model,
        scenarios=[],
    )
    return RunPlan(evaluation=evaluation, test_set=unsaved.test_set, casts=resolved, sealed=True)


def _asked_agent(tenant: Tenant, caller: Caller, asked: str) -> AgentVersion:
    """A published version, or a function that came with the request, which goes by its own name."""
    if not is_reference(asked):
        return _version(tenant, caller, asked)
    identifier = re.sub(r"[^a-z0-9_]", "-", function_name(asked).lower()).strip("-_")[:64] or "function"
    agent_id = derived_id("AGT", tenant.organization, asked)
    return AgentVersion(id=agent_id, identifier=identifier, version=1, created_at=now(), function=asked)


def _refuse_stale_overrides(tenant: Tenant, evaluation: EvaluationVersion, to_run: list[AgentVersion]) -> None:
    """An agent may have changed since the scenario was saved, and its real tool would then be called."""
    for scenario in (scenario for scenario in evaluation.scenarios if scenario.tool_results):
        versions = {agent.id: agent for agent in (*evaluations.agents_of(tenant, evaluation), *to_run)}
        for error in override_errors(scenario, list(versions.values())):
            raise invalid_field("agent", f"does not fit the scenario {scenario.title!r}: {error}")


def _resolve_agents(
    tenant: Tenant, to_run: list[AgentVersion], asked_model: str | None, judge_model: str | None, named: set[str]
) -> list[ResolvedAgent]:
    judges = organizations.judge_pool(tenant)
    resolved = []
    for agent in to_run:
        model = _model(tenant, agent, asked_model)
        resolved.append(_for_a_run(tenant, agent, model, judges, judges.choose(judge_model, model), named))
    if asked_model and not any(one.model and not one.agent.model for one in resolved):
        raise invalid_field("model", "is only for an agent that names no model, and each of these has its own")
    return resolved


def _on_each_model(
    tenant: Tenant, to_run: list[AgentVersion], asked: list[str], judge_model: str | None, named: set[str]
) -> list[ResolvedAgent]:
    """The agents that name no model on each of those asked for, or all with a model if none is without."""
    judges = organizations.judge_pool(tenant)
    on_a_model = [agent for agent in to_run if agent.form == "model"]
    varied = [agent for agent in on_a_model if not agent.model] or on_a_model
    if not varied:
        raise invalid_field("models", "is only for an agent with a prompt or a model, and none of these has one")
    chosen = {model.id: model for name in asked if (model := models.pinned(tenant, name))}
    first = next(iter(chosen.values()))
    resolved = []
    for agent in to_run:
        if agent not in varied:
            resolved += _resolve_agents(tenant, [agent], None, judge_model, named)
            continue
        # One judge for all: were each model to grade itself, their pass rates could not be compared.
        judge = judges.choose(judge_model, agent.pinned_model or first)
        without_model = agent.model_copy(update={"model": None, "pinned_model": None})
        resolved += (_for_a_run(tenant, without_model, model, judges, judge, named) for model in chosen.values())
    return resolved


def _for_a_run(
    tenant: Tenant,
    agent: AgentVersion,
    model: PinnedModel | None,
    judges: JudgePool,
    judge: PinnedModel | None,
    named: set[str],
) -> ResolvedAgent:
    live = plan_live(agent.live_checks, model, judges)
    plain = ResolvedAgent(agent=agent, model=model, live=live, judge=judge, named_judges=judges.pinned(named))
    return sealed_in(plain, tenant.addresses.as_stored)


def _resolve_agent(tenant: Tenant, caller: Caller, request: ResolveRequest) -> ResolvedAgent:
    agents.require_reach(tenant, caller, request.agent)
    agent = agents.get(tenant, request.agent, request.version, drafts=request.drafts and not caller.key)
    judges = organizations.judge_pool(tenant)
    if request.model and (agent.model or agent.form != "model"):
        raise invalid_field("model", "is only for an agent that has a prompt and names no model")
    model = agent.pinned_model or models.pinned(tenant, request.model)
    if request.live_checks is not None:
        agent = agent.model_copy(update={"live_checks": request.live_checks})
        refuse_any(judge_errors(agent, model, judges))
    rollout = None if request.version or request.drafts else rollouts.under_way(tenant, agent.id)
    return _with_live_checks(tenant, agent, model, judges, rollout)


def resolve_newest(tenant: Tenant, caller: Caller, names: list[str]) -> ResolvedAgents:
    judges = organizations.judge_pool(tenant)
    under_way = rollouts.all_under_way(tenant)
    asked = set(names)
    found: dict[str, ResolvedAgent] = {}
    for agent in agents.newest_of(tenant, caller, names):
        resolved = _with_live_checks(tenant, agent, agent.pinned_model, judges, under_way.get(agent.id))
        found |= dict.fromkeys(asked & {agent.id, agent.identifier}, resolved)
    return ResolvedAgents(agents=found)


def _with_live_checks(
    tenant: Tenant, agent: AgentVersion, model: PinnedModel | None, judges: JudgePool, rollout: Rollout | None
) -> ResolvedAgent:
    live = plan_live(agent.live_checks, model, judges)
    split = TrafficSplit(rollout=rollout.id, **dict(rollout)) if rollout else None
    return sealed_in(ResolvedAgent(agent=agent, model=model, live=live, split=split), tenant.addresses.as_stored)


def _evaluation(tenant: Tenant, caller: Caller, name: str, version: int | None) -> EvaluationVersion:
    newest = evaluations.get_for(tenant, caller, name)
    if version is None:
        return newest
    found = evaluations.find(tenant, name, version, drafts=caller.sees_drafts)
    if found is None or not caller.reaches(*found.agents):
        raise invalid_field("version", f"{name!r} has no version {version}; its newest is {newest.version}")
    return found


def _agents(tenant: Tenant, caller: Caller, evaluation: EvaluationVersion, asked: str | None) -> list[AgentVersion]:
    if asked is None:
        found = evaluations.agents_of(tenant, evaluation)
        for gone in sorted(set(evaluation.agents) - {agent.identifier for agent in found}):
            raise invalid_field("version", f"the agent {gone!r} of that version has been deleted")
        return found
    name, _ = split_version(asked)
    agents.require_reach(tenant, caller, name)
    newest = agents.find(tenant, name, drafts=caller.sees_drafts)
    # No evaluation can list an agent that has only drafts, so any may measure one.
    if newest is None or not (newest.draft or newest.identifier in evaluation.agents):
        raise invalid_field("agent", f"{name!r} is not an agent of this evaluation{suggest(name, evaluation.agents)}")
    return [_version(tenant, caller, asked)]


def _version(tenant: Tenant, caller: Caller, asked: str) -> AgentVersion:
    name, version = split_version(asked)
    agents.require_reach(tenant, caller, name)
    if agent := agents.find(tenant, name, version, drafts=caller.sees_drafts):
        return agent
    if newest := agents.find(tenant, name, drafts=caller.sees_drafts):
        raise invalid_field("agent", f"{name!r} has no version {version}; its newest is {newest.version}")
    known = (agent.identifier for agent in agents.newest(tenant, caller))
    raise invalid_field("agent", f"there is no agent {name!r}{suggest(name, known)}")


def _model(tenant: Tenant, agent: AgentVersion, asked: str | None) -> PinnedModel | None:
    if agent.form == "observed":
        raise invalid_field("agent", f"{agent.identifier!r} has no model, prompt or endpoint, so it cannot be run")
    if agent.answers_by_itself:
        return None
    if pinned := agent.pinned_model:
        models.require_existing(tenant, pinned, "agent")
        return pinned
    if asked is None:
        raise invalid_field("model", f"is required, because the agent {agent.identifier!r} names none")
    return models.pinned(tenant, asked)


async def plan_unsaved(registry: Registry, caller: Caller, unsaved: Unsaved) -> RunPlan:
    if unsaved.agent and is_reference(unsaved.agent):
        refuse_any(function_errors("agent", unsaved.agent, field="agent"))
    await to_thread(refuse_any, test_set_errors(unsaved.test_set, registry.limits))
    return await registry.read(caller.organization, _plan_unsaved, caller, unsaved)


async def resolve_agent(registry: Registry, caller: Caller, request: ResolveRequest) -> ResolvedAgent:
    if request.live_checks:
        await to_thread(refuse_any, live_check_errors(request.live_checks, registry.limits))
    return await registry.read(caller.organization, _resolve_agent, caller, request)


def connection_to(tenant: Tenant, address: AddressOf) -> Connection:
    owner = address.evaluation or agents.permanent_id(tenant, address.agent or "")
    column = evaluations.OWNER if address.evaluation else agent_versions.c.agent_id
    draft = drafts.pending(tenant, column, owner, address.draft) if address.draft else None
    return credentials.connection(tenant, owner, address.url, draft)
