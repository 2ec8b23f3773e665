"""Agents and their versions."""

from asyncio import to_thread

from runjury_base.pages import Page
from runjury_base.problems import invalid_field, refuse_any, taken
from runjury_contracts.agents.agents import AgentSpec, AgentVersion, VersionSummary
from runjury_kit.web import audit
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, Paged, VersionNumber, public_router
from runjury_registry.domain.suites import version_errors
from runjury_registry.store import agents, saving_agents, uses
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("Agents")


@router.post("/agents", status_code=201)
async def create_agent(caller: MayManage, registry: TheRegistry, attempt: Idempotent, spec: AgentSpec) -> AgentVersion:
    def create(tenant: Tenant) -> AgentVersion:
        if agents.find(tenant, spec.identifier):
            raise taken("agent", spec.identifier)
        return agents.with_warnings(agents.get(tenant, saving_agents.save(tenant, spec).id))

    caller.require_agent(spec.identifier, ["identifier"])
    await to_thread(refuse_any, version_errors(spec, registry.limits))
    return await registry.create(attempt, AgentVersion, create)


@router.get("/agents")
async def list_agents(caller: MayRead, registry: TheRegistry, paging: Paged) -> Page[AgentVersion]:
    return await registry.read(caller.organization, lambda tenant: agents.page(tenant, caller, paging))


@router.get("/agents/{agent}")
async def get_agent(caller: MayRead, registry: TheRegistry, agent: str) -> AgentVersion:
    """The newest published version. A person gets the newest draft of an agent that has none."""
    return await registry.read(caller.organization, lambda tenant: agents.get_for(tenant, caller, agent))


@router.put("/agents/{agent}")
async def replace_agent(caller: MayManage, registry: TheRegistry, agent: str, spec: AgentSpec) -> AgentVersion:
    """Makes a new version if the content changed. Saving an old version's content again is a rollback."""

    def replace(tenant: Tenant) -> AgentVersion:
        if agents.get_for(tenant, caller, agent).identifier != spec.identifier:
            raise invalid_field("identifier", "an agent cannot be renamed")
        return agents.with_warnings(agents.get(tenant, saving_agents.save(tenant, spec).id))

    await to_thread(refuse_any, version_errors(spec, registry.limits))
    return await registry.change(caller.organization, replace)


@router.delete("/agents/{agent}", status_code=204)
async def delete_agent(caller: MayManage, registry: TheRegistry, agent: str) -> None:
    """Deletes every version and draft, and keeps runs and turns. Refused while an evaluation uses it."""

    def delete(tenant: Tenant) -> None:
        found = agents.get_for(tenant, caller, agent)
        audit.note(draft=found.draft)
        uses.refuse_any(found.identifier, uses.of_agent(tenant, caller, found.identifier))
        saving_agents.remove(tenant, found)

    await registry.change(caller.organization, delete)


@router.get("/agents/{agent}/versions")
async def list_agent_versions(
    caller: MayRead, registry: TheRegistry, agent: str, paging: Paged
) -> Page[VersionSummary]:
    return await registry.read(caller.organization, lambda tenant: agents.version_page(tenant, caller, agent, paging))


@router.get("/agents/{agent}/versions/{version}")
async def get_agent_version(caller: MayRead, registry: TheRegistry, agent: str, version: VersionNumber) -> AgentVersion:
    return await registry.read(caller.organization, lambda tenant: agents.get_for(tenant, caller, agent, version))
