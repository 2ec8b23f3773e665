"""The drafts of agents. A person reads one as any other version."""

from asyncio import to_thread
from collections.abc import Callable

from runjury_base.pages import Page
from runjury_base.problems import invalid_field, refuse_any
from runjury_contracts.agents.agents import AgentSpec, AgentVersion
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_kit.web.idempotency import Attempt, Idempotent
from runjury_kit.web.routing import AnAdmin, APerson, Paged, VersionNumber, public_router
from runjury_registry.domain.suites import version_errors
from runjury_registry.routes.editing import Base
from runjury_registry.store import agent_drafts, agents
from runjury_registry.tenant import Registry, Tenant, TheRegistry

router = public_router("Drafts")


async def _save_agent(
    registry: Registry, attempt: Attempt, name: str, spec: AgentSpec, save: Callable[[Tenant], AgentVersion]
) -> AgentVersion:
    def named_alike(tenant: Tenant) -> AgentVersion:
        known = agents.head(tenant, name)
        if spec.identifier != (known.identifier if known else name):
            raise invalid_field("identifier", "is not that of the agent in the path")
        return save(tenant)

    await to_thread(refuse_any, version_errors(spec, registry.limits))
    return await registry.create(attempt, AgentVersion, named_alike)


@router.post("/agents/{agent}/drafts", status_code=201)
async def create_agent_draft(
    caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, agent: str, spec: AgentSpec, based_on: Base = None
) -> AgentVersion:
    """The agent need not exist yet. The description and secret headers wait with the draft until it is published."""
    return await _save_agent(
        registry, attempt, agent, spec, lambda tenant: agent_drafts.begin(tenant, spec, based_on, caller.actor)
    )


@router.get("/agents/{agent}/drafts")
async def list_agent_drafts(caller: APerson, registry: TheRegistry, agent: str, paging: Paged) -> Page[DraftSummary]:
    return await registry.read(caller.organization, lambda tenant: agent_drafts.page(tenant, agent, paging))


@router.put("/agents/{agent}/drafts/{version}")
async def replace_agent_draft(
    _: AnAdmin, registry: TheRegistry, attempt: Idempotent, agent: str, version: VersionNumber, spec: AgentSpec
) -> AgentVersion:
    """A version never changes, so the answer is a draft with a new number, which takes this one's place."""
    return await _save_agent(registry, attempt, agent, spec, lambda tenant: agent_drafts.replace(tenant, spec, version))


@router.post("/agents/{agent}/drafts/{version}/publish")
async def publish_agent_draft(
    _: AnAdmin, registry: TheRegistry, attempt: Idempotent, agent: str, version: VersionNumber
) -> AgentVersion:
    """It keeps its number. One that was overtaken is merged under a new number, or refused with what clashes."""
    return await registry.create(attempt, AgentVersion, lambda tenant: agent_drafts.publish(tenant, agent, version))


@router.delete("/agents/{agent}/drafts/{version}", status_code=204)
async def discard_agent_draft(caller: AnAdmin, registry: TheRegistry, agent: str, version: VersionNumber) -> None:
    """Its number is not used again. Its runs and turns stay, and a run in progress finishes."""
    await registry.change(caller.organization, lambda tenant: agent_drafts.discard(tenant, agent, version))
