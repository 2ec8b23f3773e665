"""Starting and ending a rollout. Meanwhile the candidate is published, and the stable version stays the newest."""

from asyncio import to_thread
from operator import attrgetter

from runjury_base.documents import Page
from runjury_base.ids import new_id
from runjury_base.problems import FieldError, Refused, errors_under, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.events.events import RolloutEnded
from runjury_contracts.live.rollouts import Ending, Rollout, RolloutSpec
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.agents.domain import judge_errors, version_errors
from runjury_registry.drafts.service import publish_agent
from runjury_registry.models import store as models
from runjury_registry.organizations import store as organizations
from runjury_registry.refusals import under
from runjury_registry.rollouts import store
from runjury_registry.rollouts.domain import objections
from runjury_registry.rollouts.tables import rollouts
from runjury_registry.tenant import Operation, Registry, Tenant

_ACTIONS: dict[Ending, str] = {"promoted": "promote_rollout", "rolled_back": "roll_back_rollout"}


async def start(registry: Registry, caller: Caller, attempt: Attempt, name: str, spec: RolloutSpec) -> Rollout:
    if spec.automatic:
        caller.require("evaluations")
    if spec.content:
        await to_thread(refuse_any, under(version_errors(spec.content, registry.limits), "content"))
    operation = Operation(caller, "start_rollout", {"agent": name}, returns="rollout")
    return await registry.perform_once(operation, attempt, Rollout, _start, operation, name, spec)


async def set_share(registry: Registry, caller: Caller, name: str, rollout_id: str, share: float) -> Rollout:
    operation = Operation(caller, "change_rollout", {"agent": name, "rollout": rollout_id}, "rollout")
    operation.details["share"] = f"{share:g}"

    def change(tenant: Tenant) -> Rollout:
        agent_id = agents.get_for(tenant, caller, name).id
        changed = _still_under_way(tenant, agent_id, rollout_id).model_copy(update={"share": share})
        store.put(tenant, agent_id, changed)
        return changed

    return await registry.perform(operation, change)


async def end_by_hand(
    registry: Registry, caller: Caller, attempt: Attempt, name: str, rollout_id: str, ending: Ending
) -> Rollout:
    operation = Operation(caller, _ACTIONS[ending], {"agent": name, "rollout": rollout_id}, "rollout")

    def end(tenant: Tenant) -> Rollout:
        agent_id = agents.get_for(tenant, caller, name).id
        return _end(tenant, operation, agent_id, _still_under_way(tenant, agent_id, rollout_id), ending, None)

    return await registry.perform_once(operation, attempt, Rollout, end)


async def end_by_verdict(registry: Registry, organization: str, rollout: Rollout, ending: Ending, reason: str) -> None:
    """It does nothing if a person or another replica has ended the rollout meanwhile."""
    verdict = Caller(organization=organization, key=rollout.id, scopes=[], name="The rollout's verdict")
    operation = Operation(verdict, _ACTIONS[ending], {"agent": rollout.agent, "rollout": rollout.id})

    def end(tenant: Tenant) -> None:
        agent_id = agents.permanent_id(tenant, rollout.agent)
        if (current := store.under_way(tenant, agent_id)) and current.id == rollout.id:
            _end(tenant, operation, agent_id, current, ending, reason)

    await registry.perform(operation, end)


def page(tenant: Tenant, caller: Caller, name: str, paging: Paging) -> Page[Rollout]:
    agent_id = agents.get_for(tenant, caller, name).id
    return tenant.page(rollouts, paging, attrgetter("content"), rollouts.c.agent_id == agent_id)


def newest(tenant: Tenant, name: str, stable: int | None, candidate: int | None) -> Rollout:
    """The agent's newest rollout, or its newest of those two versions."""
    for rollout in store.newest_first(tenant, agents.permanent_id(tenant, name)):
        if stable is None or (stable, candidate) == (rollout.stable, rollout.candidate):
            return rollout
    raise Refused(404, f"The agent {name!r} has had no rollout. Name a `stable` and a `candidate` to compare.")


def _still_under_way(tenant: Tenant, agent_id: str, rollout_id: str) -> Rollout:
    rollout = store.get(tenant, agent_id, rollout_id)
    if rollout.status != "under_way":
        raise Refused(409, f"Version {rollout.candidate} has already been {rollout.status.replace('_', ' ')}.")
    return rollout


def _start(tenant: Tenant, operation: Operation, name: str, spec: RolloutSpec) -> Rollout:
    stable = agents.get_for(tenant, operation.caller, name)
    if stable.draft:
        raise Refused(409, f"The agent {stable.identifier!r} has no published version to share the traffic with.")
    if other := store.under_way(tenant, stable.id):
        raise store.busy(other)
    field = "content" if spec.content else "version"
    secrets = _secrets_of(tenant, stable)
    candidate = _published(tenant, operation.caller, stable, spec)
    agents.point_to(tenant, stable.id, stable.version)
    if _secrets_of(tenant, stable) != secrets:
        why = f"changes secret headers of an address that version {stable.version} calls too. Publish those first"
        raise invalid_field(field, why)
    refuse_any(FieldError.at([field], objection) for objection in objections(stable, candidate))
    rollout = Rollout(
        id=new_id("ROL"),
        agent=stable.identifier,
        stable=stable.version,
        candidate=candidate.version,
        started_at=now(),
        **spec.model_dump(include={"share", "sticky", "automatic", "margin"}),
    )
    store.put(tenant, stable.id, rollout)
    operation.target["version"] = candidate.version
    operation.details["share"] = f"{spec.share:g}"
    return rollout


def _published(tenant: Tenant, caller: Caller, stable: AgentVersion, spec: RolloutSpec) -> AgentVersion:
    """The candidate. If it was not published yet, it now is, and is the newest version."""
    if spec.content:
        with errors_under("content"):
            if spec.content.identifier != stable.identifier:
                raise invalid_field("identifier", "is not that of the agent in the path")
            return agents.get(tenant, stable.id, agents.save(tenant, spec.content).version)
    candidate = agents.find(tenant, stable.id, spec.version, drafts=caller.sees_drafts)
    if candidate is None:
        raise invalid_field("version", f"{stable.identifier!r} has no version {spec.version}")
    if candidate.draft:
        return publish_agent(tenant, stable.identifier, candidate.version)
    model = candidate.pinned_model
    models.require_existing(tenant, model, "version")
    for error in judge_errors(candidate, model, organizations.judge_pool(tenant)):
        raise invalid_field("version", f"has a live check that can no longer be judged: {error}")
    return candidate


def _secrets_of(tenant: Tenant, agent: AgentVersion) -> list[str | None]:
    """Sealed. They belong to an address, so every version that calls it sends the same."""
    addresses = (credentials.address_of(part) for _, part in agents.parts_of(agent))
    of_parts = [credentials.stored_headers(tenant, agent.id, address) for address in addresses if address]
    return [*of_parts, agents.headers_at(tenant, agent.id, agents.url_of(agent))]


def _end(
    tenant: Tenant, operation: Operation, agent_id: str, rollout: Rollout, ending: Ending, reason: str | None
) -> Rollout:
    ended = rollout.model_copy(update={"status": ending, "ended_at": now(), "reason": reason})
    store.put(tenant, agent_id, ended)
    if ending == "promoted":
        agents.point_to(tenant, agent_id, rollout.candidate)
    tenant.send(RolloutEnded, ended)
    operation.target["version"] = rollout.candidate
    return ended
