"""Reading and writing agents and their versions. A draft is found only with `drafts=True`."""

from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Row, Select, Text, func, select, type_coerce, update

from runjury_base.documents import Page
from runjury_base.ids import new_id
from runjury_base.problems import errors_under, invalid_field, not_found, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentContent, AgentSpec, AgentVersion, Endpoint, VersionSummary
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_contracts.agents.resolved import Successors
from runjury_contracts.evaluations.suites import AppliedItem, Change
from runjury_grading.validation import live_warnings
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_registry import credentials
from runjury_registry.agents.domain import judge_errors
from runjury_registry.agents.tables import agent_versions, agents
from runjury_registry.drafts.domain import Pending
from runjury_registry.drafts.store import history, visible
from runjury_registry.equality import same
from runjury_registry.models import store as models
from runjury_registry.organizations import store as organizations
from runjury_registry.refusals import located
from runjury_registry.rollouts import store as rollouts
from runjury_registry.suites.tables import applied_parts
from runjury_registry.tenant import Tenant


def find(tenant: Tenant, name: str, version: int | None = None, *, drafts: bool = False) -> AgentVersion | None:
    """By default the newest published version, or with `drafts` the newest draft of an agent that has none."""
    row = tenant.connection.execute(_versions(tenant, version, drafts).where(tenant.names(agents, name))).first()
    return _view(row) if row else None


def get(tenant: Tenant, name: str, version: int | None = None, *, drafts: bool = False) -> AgentVersion:
    if found := find(tenant, name, version, drafts=drafts):
        return found
    raise not_found("agent", name if version is None else f"{name}@{version}")


def get_for(tenant: Tenant, caller: Caller, name: str, version: int | None = None) -> AgentVersion:
    require_reach(tenant, caller, name)
    return get(tenant, name, version, drafts=caller.sees_drafts)


def require_reach(tenant: Tenant, caller: Caller, name: str) -> None:
    if not caller.reaches(name):
        caller.require_agent(identifier_of(tenant, name))


def identifier_of(tenant: Tenant, name: str) -> str:
    """The identifier of the agent with that permanent id. Any other name stands for itself."""
    return tenant.scalar(agents.c.identifier, tenant.names(agents, name)) or name


def id_of(tenant: Tenant, name: str) -> str | None:
    """The permanent id, which a deleted agent has too, and one that has only drafts."""
    return tenant.scalar(agents.c.id, tenant.names(agents, name))


def permanent_id(tenant: Tenant, name: str) -> str:
    if found := id_of(tenant, name):
        return found
    raise not_found("agent", name)


def with_warnings(agent: AgentVersion) -> AgentVersion:
    return agent.model_copy(update={"warnings": list(live_warnings(agent))})


def newest(tenant: Tenant, caller: Caller | None = None) -> list[AgentVersion]:
    """The newest published version of each agent, or of each that a caller reaches."""
    return [_view(row) for row in tenant.connection.execute(_reached(_versions(tenant), caller))]


def newest_of(tenant: Tenant, caller: Caller, names: list[str]) -> list[AgentVersion]:
    """As `newest`, for the agents with these identifiers or permanent ids."""
    named = agents.c.identifier.in_(names) | agents.c.id.in_(names)
    return [_view(row) for row in tenant.connection.execute(_reached(_versions(tenant), caller).where(named)).all()]


def serving(tenant: Tenant) -> list[AgentVersion]:
    """The newest version of each agent, and each candidate that is being rolled out."""
    under_way = rollouts.all_under_way(tenant)
    return [*newest(tenant), *(get(tenant, agent_id, one.candidate) for agent_id, one in under_way.items())]


def successors(tenant: Tenant) -> Successors:
    added = select(agents.c.identifier, func.min(agent_versions.c.created_at)).group_by(agents.c.identifier)
    added = added.join_from(agents, agent_versions, agents.c.id == agent_versions.c.agent_id)
    rows = tenant.connection.execute(added.where(tenant.owns(agents), agents.c.first_version > 1))
    return Successors(since=dict(rows.all()))


def page(tenant: Tenant, caller: Caller, paging: Paging) -> Page[AgentVersion]:
    query = _reached(_versions(tenant, None, caller.sees_drafts), caller)
    return paging.fetch(tenant.connection, query, [agents.c.id], _view)


def version_page(tenant: Tenant, caller: Caller, name: str, paging: Paging) -> Page[VersionSummary]:
    versions = agent_versions.c
    query = history(versions.agent_id, get_for(tenant, caller, name).id, caller.sees_drafts)
    return paging.fetch(tenant.connection, query, [versions.version], lambda row: VersionSummary(**row._mapping))


def connection(tenant: Tenant, name: str, version: int) -> Connection:
    """How to call a version's endpoint. A closed draft has one too, so that a run of it can finish."""
    query = _all_versions(tenant).where(tenant.names(agents, name), agent_versions.c.version == version)
    row = tenant.connection.execute(query).first()
    if row is None or row.content.endpoint is None:
        raise not_found("endpoint agent", f"{name}@{version}")
    held = row.pending and row.pending.endpoint_headers
    headers = credentials.reveal(tenant.keyring, held.sealed if held else row.sealed_headers) or {}
    url = tenant.addresses.to_call(row.content.endpoint.url)
    return Connection.model_validate({**dict(row.content.endpoint), "id": row.id, "url": url, "headers": headers})


def _all_versions(tenant: Tenant) -> Select[Any]:
    stored = [column for column in agent_versions.c if column.name != "organization"]
    return (
        select(agents.c.id, agents.c.identifier, agents.c.description, agents.c.first_version, *stored)
        .join_from(agents, agent_versions, agents.c.id == agent_versions.c.agent_id)
        .where(tenant.owns(agents))
    )


def _versions(tenant: Tenant, version: int | None = None, drafts: bool = False) -> Select[Any]:
    wanted: Any = agents.c.version if version is None else version
    if drafts and version is None:
        other = agent_versions.alias()
        last = select(func.max(other.c.version)).where(other.c.agent_id == agents.c.id, other.c.closed_at.is_(None))
        wanted = func.coalesce(wanted, last.correlate(agents).scalar_subquery())
    return _all_versions(tenant).where(agent_versions.c.version == wanted, visible(agent_versions, drafts))


def _reached(query: Select[Any], caller: Caller | None) -> Select[Any]:
    return query if caller is None or caller.agents is None else query.where(agents.c.identifier.in_(caller.agents))


def _view(row: Row[Any]) -> AgentVersion:
    of_draft = {"draft": True, "description": row.pending.description} if row.pending else {}
    return AgentVersion.model_validate({**row._mapping, **dict(row.content), **of_draft}, extra="ignore")


class PinnedAgent(NamedTuple):
    """What a version of an agent holds."""

    content: AgentContent
    model: PinnedModel | None

    @classmethod
    def checked(cls, tenant: Tenant, spec: AgentSpec, restored: AgentVersion | None = None) -> Self:
        """The model is pinned as it is now, or as the version that is `restored` had it."""
        model = models.pinned(tenant, spec.model)
        if restored and restored.model == spec.model:
            model = restored.pinned_model
        pinned = cls(_content(spec), model)
        refuse_any(judge_errors(pinned.content, pinned.model, organizations.judge_pool(tenant)))
        return pinned

    @classmethod
    def of(cls, version: AgentVersion | None) -> Self:
        return cls(_content(version), version.pinned_model) if version else cls(AgentContent(), None)


def to_restore(tenant: Tenant, name: str, version: int | None) -> AgentVersion | None:
    if version is None:
        return None
    if found := find(tenant, name, version):
        return found
    raise invalid_field("restores", "is not a published version of this agent")


def save(tenant: Tenant, spec: AgentSpec, restored: AgentVersion | None = None) -> AppliedItem:
    """Make a new version if the content changed, or what it pins of its model."""
    pinned = PinnedAgent.checked(tenant, spec, restored)
    old = find(tenant, spec.identifier)
    agent_id = ensure_id(tenant, spec.identifier)
    old_url = url_of(restored if url_of(restored) == url_of(spec) else old)
    stored = headers_at(tenant, agent_id, old_url)
    headers = endpoint_headers(tenant, spec, old_url, stored)
    rotated = credentials.keep(tenant, agent_id, parts_of(spec))
    change: Change = "updated" if old else "created"
    if old and same(PinnedAgent.of(old), pinned):
        version = old.version
        if not rotated and (old.description, stored) == (spec.description, headers):
            change = "unchanged"
    else:
        version = add_version(tenant, agent_id, pinned)
    make_newest(tenant, agent_id, version, spec.description, url_of(spec), headers)
    return AppliedItem(id=agent_id, identifier=spec.identifier, change=change, version=version)


def ensure_id(tenant: Tenant, identifier: str) -> str:
    """The agent's permanent id, which is made if the identifier has none."""
    if not (agent_id := id_of(tenant, identifier)):
        agent_id = new_id("AGT")
        tenant.insert(agents, id=agent_id, identifier=identifier, last_number=0)
    return agent_id


def add_version(tenant: Tenant, agent_id: str, pinned: PinnedAgent, pending: Pending | None = None) -> int:
    url = url_of(pinned.content)
    counting = update(agents).where(agents.c.id == agent_id).values(last_number=agents.c.last_number + 1)
    number: int = tenant.connection.execute(counting.returning(agents.c.last_number)).scalar_one()
    tenant.insert(
        agent_versions,
        agent_id=agent_id,
        version=number,
        content=pinned.content,
        pinned_model=pinned.model,
        endpoint_url=url,
        sealed_headers=headers_at(tenant, agent_id, url),
        pending=pending,
        created_at=now(),
    )
    return number


def make_newest(
    tenant: Tenant, agent_id: str, version: int, description: str | None, url: str | None, headers: str | None
) -> None:
    """Refused during a rollout, unless it is the stable version that stays the newest."""
    if (rollout := rollouts.under_way(tenant, agent_id)) and version != rollout.stable:
        raise rollouts.busy(rollout)
    if url:
        # A secret is rotated for every version that calls its address.
        tenant.update(agent_versions, _calling(tenant, agent_id, url), sealed_headers=headers)
    tenant.update(agents, agents.c.id == agent_id, version=version, description=description)


def point_to(tenant: Tenant, agent_id: str, version: int) -> None:
    """Make a published version the newest, and change nothing else."""
    tenant.update(agents, agents.c.id == agent_id, version=version)


def remove(tenant: Tenant, agent: AgentVersion) -> None:
    rollouts.remove_all(tenant, agent.id)
    credentials.remove(tenant, agent.id)
    tenant.delete(applied_parts, applied_parts.c.owner == agent.id)
    tenant.delete(agent_versions, agent_versions.c.agent_id == agent.id)
    following = agents.c.last_number + 1
    tenant.update(agents, agents.c.id == agent.id, version=None, description=None, first_version=following)


def headers_at(tenant: Tenant, agent_id: str, url: str | None) -> str | None:
    """What the published versions send to that endpoint, sealed."""
    return None if url is None else tenant.scalar(agent_versions.c.sealed_headers, _calling(tenant, agent_id, url))


def endpoint_headers(tenant: Tenant, spec: AgentSpec, old_url: str | None, stored: str | None) -> str | None:
    if spec.endpoint is None:
        return None
    moved = "url" if old_url != spec.endpoint.url else None
    with errors_under("endpoint"):
        return credentials.seal(tenant.keyring, spec.endpoint, "headers", stored, moved)


def url_of(agent: AgentContent | None) -> str | None:
    return agent.endpoint.url if agent and agent.endpoint else None


def parts_of(agent: AgentContent) -> credentials.LocatedParts:
    return [*located(agent.tools, "tools"), *located(agent.live_checks, "live_checks")]


def _calling(tenant: Tenant, agent_id: str, url: str) -> ColumnElement[bool]:
    versions = agent_versions.c
    # The first release stored the address unsealed.
    forms = [url, *(addresses.seal(url) for addresses in tenant.addresses.under_each_key())]
    return (versions.agent_id == agent_id) & type_coerce(versions.endpoint_url, Text).in_(forms)


def _content(agent: AgentContent) -> AgentContent:
    fields = {name: getattr(agent, name) for name in AgentContent.model_fields}
    if agent.endpoint:
        fields["endpoint"] = Endpoint(**{name: getattr(agent.endpoint, name) for name in Endpoint.model_fields})
    return AgentContent(**fields)
