"""Making, replacing and deleting agents, and listing them for other services."""

from asyncio import to_thread
from collections.abc import Iterator
from operator import attrgetter

from runjury_base.problems import invalid_field, refuse_any, taken
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentSpec, AgentVersion
from runjury_contracts.agents.resolved import AgentSummaries, AgentSummary
from runjury_contracts.turns.chat import ChatModel, ChatModels
from runjury_kit.idempotency import Attempt
from runjury_registry.agents import store
from runjury_registry.agents.domain import version_errors
from runjury_registry.evaluations import store as evaluations
from runjury_registry.refusals import refuse_if_used
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_agent(registry: Registry, caller: Caller, attempt: Attempt, spec: AgentSpec) -> AgentVersion:
    def create(tenant: Tenant) -> AgentVersion:
        if store.find(tenant, spec.identifier):
            raise taken("agent", spec.identifier)
        return _save(tenant, spec)

    caller.require_agent(spec.identifier, ["identifier"])
    await to_thread(refuse_any, version_errors(spec, registry.limits))
    operation = Operation(caller, "create_agent", returns="agent")
    return await registry.perform_once(operation, attempt, AgentVersion, create)


async def replace_agent(
    registry: Registry, caller: Caller, name: str, spec: AgentSpec, restores: int | None = None
) -> AgentVersion:
    def replace(tenant: Tenant) -> AgentVersion:
        if store.get_for(tenant, caller, name).identifier != spec.identifier:
            raise invalid_field("identifier", "an agent cannot be renamed")
        return _save(tenant, spec, store.to_restore(tenant, name, restores))

    await to_thread(refuse_any, version_errors(spec, registry.limits))
    return await registry.perform(Operation(caller, "replace_agent", {"agent": name}, returns="agent"), replace)


async def delete_agent(registry: Registry, caller: Caller, name: str) -> None:
    operation = Operation(caller, "delete_agent", {"agent": name})

    def delete(tenant: Tenant) -> None:
        agent = store.get_for(tenant, caller, name)
        operation.draft = agent.draft
        refuse_if_used(agent.identifier, _uses_of(tenant, caller, agent.identifier))
        store.remove(tenant, agent)

    await registry.perform(operation, delete)


def summaries(tenant: Tenant, caller: Caller) -> AgentSummaries:
    found = [
        AgentSummary(
            identifier=agent.identifier,
            version=agent.version,
            first_version=agent.first_version,
            live_checks=[check.name for check in agent.live_checks],
        )
        for agent in store.newest(tenant, caller)
    ]
    return AgentSummaries(agents=found)


def chat_models(tenant: Tenant, caller: Caller) -> ChatModels:
    """The agents that take turns, as the gateway lists them to an OpenAI client that asks for the models."""
    found = [
        ChatModel(id=agent.identifier, created=int(agent.created_at.timestamp()), owned_by=caller.organization)
        for agent in store.newest(tenant, caller)
        if agent.form != "observed"
    ]
    return ChatModels(data=sorted(found, key=attrgetter("id")))


def _save(tenant: Tenant, spec: AgentSpec, restored: AgentVersion | None = None) -> AgentVersion:
    return store.with_warnings(store.get(tenant, store.save(tenant, spec, restored).id))


def _uses_of(tenant: Tenant, caller: Caller, identifier: str) -> Iterator[str]:
    for evaluation in evaluations.newest(tenant):
        if identifier in evaluation.agents:
            shown = caller.reaches(*evaluation.agents) and "evaluations" not in caller.off
            yield f"the evaluation {evaluation.identifier!r}" if shown else "an evaluation that you cannot see"
