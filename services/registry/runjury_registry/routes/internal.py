"""What other services ask the registry."""

from asyncio import to_thread

from runjury_base.problems import refuse_any
from runjury_checks.live import live_check_errors
from runjury_contracts.access.callers import Organization
from runjury_contracts.agents.models import AddressOf, Connection
from runjury_contracts.agents.resolved import AgentSummaries, AgentSummary, ResolvedAgent, ResolveRequest
from runjury_contracts.evaluations.evaluations import EvaluationSummary, Unsaved
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_kit.web.routing import AnyCaller, internal_router
from runjury_registry.domain.test_sets import content_errors
from runjury_registry.store import (
    agent_drafts,
    agents,
    credentials,
    drafts,
    evaluation_versions,
    evaluations,
    models,
    organizations,
    plans,
)
from runjury_registry.tenant import Tenant, TheRegistry

router = internal_router()


@router.get("/models/{model}/connection")
async def model_connection(caller: AnyCaller, registry: TheRegistry, model: str) -> Connection:
    return await registry.read(caller.organization, lambda tenant: models.connection(tenant, model))


@router.get("/agents/{agent}/versions/{version}/connection")
async def endpoint_connection(caller: AnyCaller, registry: TheRegistry, agent: str, version: int) -> Connection:
    return await registry.read(caller.organization, lambda tenant: agents.connection(tenant, agent, version))


@router.post("/connections")
async def connection_to(caller: AnyCaller, registry: TheRegistry, address: AddressOf) -> Connection:
    def look_up(tenant: Tenant) -> Connection:
        owner = address.evaluation or agents.permanent_id(tenant, address.agent or "")
        column = evaluation_versions.OWNER if address.evaluation else agent_drafts.OWNER
        draft = drafts.pending(tenant, column, owner, address.draft) if address.draft else None
        return credentials.connection(tenant, owner, address.url, draft)

    return await registry.read(caller.organization, look_up)


@router.get("/evaluations/{evaluation:path}")
async def evaluation_summary(caller: AnyCaller, registry: TheRegistry, evaluation: str) -> EvaluationSummary:
    return await registry.read(caller.organization, lambda tenant: evaluations.get_for(tenant, caller, evaluation))


@router.post("/evaluations/{evaluation}/plan")
async def plan_runs(caller: AnyCaller, registry: TheRegistry, evaluation: str, request: RunRequest) -> RunPlan:
    return await registry.read(caller.organization, lambda tenant: plans.plan(tenant, caller, evaluation, request))


@router.post("/plans")
async def plan_unsaved_run(caller: AnyCaller, registry: TheRegistry, unsaved: Unsaved) -> RunPlan:
    await to_thread(refuse_any, content_errors(unsaved.test_set, registry.limits))
    return await registry.read(caller.organization, lambda tenant: plans.plan_unsaved(tenant, caller, unsaved))


@router.post("/casts")
async def cast_of_agent(caller: AnyCaller, registry: TheRegistry, request: ResolveRequest) -> ResolvedAgent:
    if request.live_checks:
        await to_thread(refuse_any, live_check_errors(request.live_checks, registry.limits))
    return await registry.read(caller.organization, lambda tenant: plans.cast(tenant, caller, request))


@router.get("/agents")
async def agent_summaries(caller: AnyCaller, registry: TheRegistry) -> AgentSummaries:
    return AgentSummaries(
        agents=[
            AgentSummary(identifier=a.identifier, version=a.version, live_checks=[c.name for c in a.live_checks])
            for a in await registry.read(caller.organization, lambda tenant: agents.newest(tenant, caller))
        ]
    )


@router.get("/organization")
async def own_organization(caller: AnyCaller, registry: TheRegistry) -> Organization:
    return await registry.read(caller.organization, organizations.get)
