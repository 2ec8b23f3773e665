"""Pinning what runs and turns will use, from one snapshot."""

from runjury_contracts.agents import AgentVersion, split_version
from runjury_contracts.casts import Cast, CastRequest
from runjury_contracts.evaluations import EvaluationVersion
from runjury_contracts.explain import suggest
from runjury_contracts.models import PinnedModel
from runjury_contracts.problems import invalid_field, refuse_any
from runjury_contracts.runs import RunPlan, RunRequest
from runjury_registry.domain.live import judge_errors, plan_live
from runjury_registry.domain.scenarios import named_judges
from runjury_registry.store import agents, evaluations, models, organizations
from runjury_registry.tenant import Tenant


def plan(tenant: Tenant, name: str, request: RunRequest) -> RunPlan:
    evaluation, bench = evaluations.get(tenant, name), organizations.bench(tenant)
    judges = {named: judge for named in named_judges(evaluation.scenarios) if (judge := bench.named(named))}
    casts = []
    for agent in _agents(tenant, evaluation, request.agent):
        model = _model(tenant, agent, request.model)
        judge = bench.choose(evaluation.judge_model, model)
        live = plan_live(agent.live_checks, model, bench)
        casts.append(Cast(agent=agent, model=model, live=live, judge=judge, named_judges=judges))
    if request.model and not any(cast.model and not cast.agent.model for cast in casts):
        raise invalid_field("model", "is only for an agent that names no model, and each of these has its own")
    return RunPlan(evaluation=evaluation, casts=casts)


def cast(tenant: Tenant, request: CastRequest) -> Cast:
    agent, bench = agents.get(tenant, request.agent, request.version), organizations.bench(tenant)
    if request.model and (agent.model or agent.form != "model"):
        raise invalid_field("model", "is only for an agent that has a prompt and names no model")
    model = agent.pinned_model or agents.pin_model(tenant, request.model)
    if request.live_checks is not None:
        agent = agent.model_copy(update={"live_checks": request.live_checks})
        refuse_any(judge_errors(agent, model, bench))
    return Cast(agent=agent, model=model, live=plan_live(agent.live_checks, model, bench))


def _agents(tenant: Tenant, evaluation: EvaluationVersion, asked: str | None) -> list[AgentVersion]:
    if asked is None:
        return evaluations.agents_of(tenant, evaluation)
    name, version = split_version(asked)
    newest = agents.find(tenant, name)
    if newest is None or newest.identifier not in evaluation.agents:
        raise invalid_field("agent", f"{name!r} is not an agent of this evaluation{suggest(name, evaluation.agents)}")
    if agent := agents.find(tenant, name, version):
        return [agent]
    raise invalid_field("agent", f"{name!r} has no version {version}; its newest is {newest.version}")


def _model(tenant: Tenant, agent: AgentVersion, asked: str | None) -> PinnedModel | None:
    if agent.form == "observed":
        raise invalid_field("agent", f"{agent.identifier!r} has no model, prompt or endpoint, so it cannot be run")
    if agent.endpoint:
        return None
    if pinned := agent.pinned_model:
        if not models.exists(tenant, pinned.id):
            raise invalid_field("agent", f"the model {pinned.identifier!r} of that version has been deleted")
        return pinned
    if asked is None:
        raise invalid_field("model", f"is required, because the agent {agent.identifier!r} names none")
    return agents.pin_model(tenant, asked)
