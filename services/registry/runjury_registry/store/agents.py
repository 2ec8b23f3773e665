"""Reading agents and their versions. A draft is found only with `drafts`."""

from typing import Any

from sqlalchemy import Row, Select, func, select

from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_checks.live import live_warnings
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion, VersionSummary
from runjury_contracts.agents.models import Connection
from runjury_kit.database.paging import Paging
from runjury_registry.store import secrets
from runjury_registry.store.drafts import visible
from runjury_registry.tables.versions import agent_versions, agents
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
        agent = head(tenant, name)
        caller.require_agent(agent.identifier if agent else name)


def head(tenant: Tenant, name: str) -> Row[Any] | None:
    """It is there for a deleted agent too, and for one that has only drafts."""
    return tenant.connection.execute(select(agents).where(tenant.names(agents, name))).first()


def permanent_id(tenant: Tenant, name: str) -> str:
    if found := head(tenant, name):
        return str(found.id)
    raise not_found("agent", name)


def with_warnings(agent: AgentVersion) -> AgentVersion:
    return agent.model_copy(update={"warnings": list(live_warnings(agent.live_checks))})


def newest(tenant: Tenant, caller: Caller) -> list[AgentVersion]:
    """The published ones that the caller reaches."""
    return [_view(row) for row in tenant.connection.execute(_reached(_versions(tenant), caller))]


def everyone(tenant: Tenant) -> list[AgentVersion]:
    return [_view(row) for row in tenant.connection.execute(_versions(tenant))]


def page(tenant: Tenant, caller: Caller, paging: Paging) -> Page[AgentVersion]:
    query = _reached(_versions(tenant, None, caller.sees_drafts), caller)
    return paging.fetch(tenant.connection, query, [agents.c.id], _view)


def version_page(tenant: Tenant, caller: Caller, name: str, paging: Paging) -> Page[VersionSummary]:
    versions = agent_versions.c
    draft = versions.pending.is_not(None).label("draft")
    columns: list[Any] = [versions.version, versions.created_at, draft]
    query = select(*columns).where(
        versions.agent_id == get_for(tenant, caller, name).id, visible(agent_versions, caller.sees_drafts)
    )
    return paging.fetch(tenant.connection, query, [versions.version], lambda row: VersionSummary(**row._mapping))


def connection(tenant: Tenant, name: str, version: int) -> Connection:
    """Of a closed draft too, so that a run of it can finish."""
    query = _all_versions(tenant).where(tenant.names(agents, name), agent_versions.c.version == version)
    row = tenant.connection.execute(query).first()
    if row is None or row.content.endpoint is None:
        raise not_found("endpoint agent", f"{name}@{version}")
    held = row.pending and row.pending.endpoint_headers
    headers = secrets.reveal(tenant.keyring, held.sealed if held else row.sealed_headers) or {}
    url = tenant.addresses.to_call(row.content.endpoint.url)
    return Connection.model_validate({**dict(row.content.endpoint), "id": row.id, "url": url, "headers": headers})


def _all_versions(tenant: Tenant) -> Select[Any]:
    stored = [column for column in agent_versions.c if column.name != "organization"]
    return (
        select(agents.c.id, agents.c.identifier, agents.c.description, *stored)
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


def _reached(query: Select[Any], caller: Caller) -> Select[Any]:
    return query if caller.agents is None else query.where(agents.c.identifier.in_(caller.agents))


def _view(row: Row[Any]) -> AgentVersion:
    of_draft = {"draft": True, "description": row.pending.description} if row.pending else {}
    return AgentVersion.model_validate({**row._mapping, **dict(row.content), **of_draft}, extra="ignore")
