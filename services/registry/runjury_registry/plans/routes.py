from runjury_contracts.agents.models import AddressOf, Connection
from runjury_contracts.agents.resolved import AgentNames, ResolvedAgent, ResolvedAgents, ResolveRequest
from runjury_contracts.evaluations.evaluations import Unsaved
from runjury_contracts.runs.private import PlannedSuite, SuiteToPlan
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_kit.web.dependencies import AnyCaller, Restored
from runjury_kit.web.router import InternalRouter
from runjury_registry.dependencies import TheRegistry
from runjury_registry.plans import private_runs, service

internal = InternalRouter()


@internal.post("/evaluations/{evaluation}/plan")
async def plan_runs(caller: AnyCaller, registry: TheRegistry, evaluation: str, request: RunRequest) -> RunPlan:
    return await registry.read(caller.organization, service.plan_runs, caller, evaluation, request)


@internal.post("/plans")
async def plan_unsaved_run(caller: AnyCaller, registry: TheRegistry, unsaved: Unsaved) -> RunPlan:
    return await service.plan_unsaved(registry, caller, unsaved)


@internal.post("/casts")
async def resolve_agent(caller: AnyCaller, registry: TheRegistry, request: ResolveRequest) -> ResolvedAgent:
    return await service.resolve_agent(registry, caller, request)


@internal.post("/casts/newest")
async def resolve_newest(caller: AnyCaller, registry: TheRegistry, names: AgentNames) -> ResolvedAgents:
    return await registry.read(caller.organization, service.resolve_newest, caller, names.agents)


@internal.post("/suites/plan")
async def plan_suite(
    caller: AnyCaller,
    registry: TheRegistry,
    restored: Restored,
    body: SuiteToPlan,
    evaluation: str | None = None,
    agent: str | None = None,
    model: str | None = None,
    models: list[str] | None = None,
    models_only: bool = False,
) -> PlannedSuite:
    request = RunRequest(agent=agent, model=model, models=models or [])
    return await private_runs.plan_suite(
        registry, caller, body.suite, request, evaluation=evaluation, models_only=models_only, restored=restored
    )


@internal.post("/connections")
async def connection_to(caller: AnyCaller, registry: TheRegistry, address: AddressOf) -> Connection:
    return await registry.read(caller.organization, service.connection_to, address)
