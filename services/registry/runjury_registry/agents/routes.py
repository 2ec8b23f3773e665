from asyncio import to_thread

from runjury_base.documents import Page
from runjury_contracts.agents.agents import AgentSpec, AgentVersion, VersionSummary
from runjury_contracts.agents.models import Connection
from runjury_contracts.agents.resolved import AgentSummaries, Successors
from runjury_contracts.live.trials import Trial, TrialRequest
from runjury_contracts.turns.chat import ChatModels
from runjury_grading.validation import try_rule
from runjury_kit.web.dependencies import AnyCaller, Idempotent, MayManage, MayRead, Paged, VersionNumber
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.agents import service, store
from runjury_registry.dependencies import Restores, TheRegistry

router = Router("Agents", capabilities=["agents"])
internal = InternalRouter()


@router.post("/agents", status_code=201)
async def create_agent(caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: AgentSpec) -> AgentVersion:
    return await service.create_agent(registry, caller, attempt, spec)


@router.get("/agents")
async def list_agents(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[AgentVersion]:
    """The newest version of each."""
    return await registry.read(caller.organization, store.page, caller, paging)


@router.get("/agents/{agent}")
async def get_agent(caller: MayRead, registry: TheRegistry, agent: str) -> AgentVersion:
    """The newest published version. A person gets the newest draft of an agent that has none."""
    return await registry.read(caller.organization, store.get_for, caller, agent)


@router.put("/agents/{agent}")
async def replace_agent(
    caller: MayManage, registry: TheRegistry, agent: str, spec: AgentSpec, restores: Restores = None
) -> AgentVersion:
    """Makes a new version if the content changed. An old version's content, with `restores`, is a rollback."""
    return await service.replace_agent(registry, caller, agent, spec, restores)


@router.delete("/agents/{agent}", status_code=204)
async def delete_agent(caller: MayManage, registry: TheRegistry, agent: str) -> None:
    """Deletes every version and draft, and keeps runs and turns. Refused while an evaluation uses it."""
    await service.delete_agent(registry, caller, agent)


@router.get("/agents/{agent}/versions")
async def list_agent_versions(
    caller: MayRead, registry: TheRegistry, agent: str, paging: Paged
) -> Page[VersionSummary]:
    """Their numbers and times."""
    return await registry.read(caller.organization, store.version_page, caller, agent, paging)


@router.get("/agents/{agent}/versions/{version}")
async def get_agent_version(caller: MayRead, registry: TheRegistry, agent: str, version: VersionNumber) -> AgentVersion:
    return await registry.read(caller.organization, store.get_for, caller, agent, version)


@router.post("/checks/try", audited=False)
async def try_check(caller: MayManage, registry: TheRegistry, request: TrialRequest) -> Trial:
    """Applies one rule to a sample text. A check that could not be saved is refused likewise. Stores nothing."""
    return await to_thread(try_rule, request, registry.limits)


@internal.get("/agents")
async def agent_summaries(caller: AnyCaller, registry: TheRegistry) -> AgentSummaries:
    return await registry.read(caller.organization, service.summaries, caller)


@internal.get("/successors")
async def agent_successors(caller: AnyCaller, registry: TheRegistry) -> Successors:
    return await registry.read(caller.organization, store.successors)


@internal.get("/chat-models")
async def chat_models(caller: AnyCaller, registry: TheRegistry) -> ChatModels:
    return await registry.read(caller.organization, service.chat_models, caller)


@internal.get("/agents/{agent}/versions/{version}/connection")
async def endpoint_connection(caller: AnyCaller, registry: TheRegistry, agent: str, version: int) -> Connection:
    return await registry.read(caller.organization, store.connection, agent, version)
