"""Writing an agent's versions."""

from typing import NamedTuple, Self

from sqlalchemy import ColumnElement, Text, delete, select, type_coerce, update

from runjury_base.ids import new_id
from runjury_base.problems import errors_under, refuse_any
from runjury_contracts.agents.agents import AgentContent, AgentSpec, AgentVersion, Endpoint
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.evaluations.suites import AppliedItem, Change
from runjury_kit.database.columns import now
from runjury_registry.domain.live import judge_errors
from runjury_registry.domain.pending import Pending
from runjury_registry.domain.sameness import same
from runjury_registry.store import agents, credentials, models, organizations, secrets
from runjury_registry.tables import versions as tables
from runjury_registry.tenant import Tenant


class Pinned(NamedTuple):
    """What a version holds."""

    content: AgentContent
    model: PinnedModel | None

    @classmethod
    def checked(cls, tenant: Tenant, spec: AgentSpec) -> Self:
        pinned = cls(_content(spec), models.pinned(tenant, spec.model))
        refuse_any(judge_errors(pinned.content, pinned.model, organizations.bench(tenant)))
        return pinned

    @classmethod
    def of(cls, version: AgentVersion | None) -> Self:
        return cls(_content(version), version.pinned_model) if version else cls(AgentContent(), None)


def save(tenant: Tenant, spec: AgentSpec) -> AppliedItem:
    """Make a new version if the content changed, or what it pins of its model."""
    pinned, old = Pinned.checked(tenant, spec), agents.find(tenant, spec.identifier)
    agent_id = enrol(tenant, spec.identifier)
    stored = headers_at(tenant, agent_id, url_of(old))
    headers = endpoint_headers(tenant, spec, url_of(old), stored)
    rotated = credentials.keep(tenant, agent_id, parts_of(spec))
    change: Change = "updated" if old else "created"
    if old and same(Pinned.of(old), pinned):
        version = old.version
        if not rotated and (old.description, stored) == (spec.description, headers):
            change = "unchanged"
    else:
        version = add_version(tenant, agent_id, pinned)
    make_newest(tenant, agent_id, version, spec.description, url_of(spec), headers)
    return AppliedItem(id=agent_id, identifier=spec.identifier, change=change, version=version)


def enrol(tenant: Tenant, identifier: str) -> str:
    """The permanent id, which is made if the identifier has none."""
    if agent := agents.head(tenant, identifier):
        return str(agent.id)
    tenant.insert(tables.agents, id=(agent_id := new_id("AGT")), identifier=identifier, last_number=0)
    return agent_id


def add_version(tenant: Tenant, agent_id: str, pinned: Pinned, pending: Pending | None = None) -> int:
    head, url = tables.agents.c, url_of(pinned.content)
    counting = update(tables.agents).where(head.id == agent_id).values(last_number=head.last_number + 1)
    number: int = tenant.connection.execute(counting.returning(head.last_number)).scalar_one()
    tenant.insert(
        tables.agent_versions,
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
    if url:
        # A secret is rotated for every version that calls its address.
        tenant.connection.execute(
            update(tables.agent_versions).where(_calling(agent_id, url)).values(sealed_headers=headers)
        )
    this_one = tables.agents.c.id == agent_id
    tenant.connection.execute(update(tables.agents).where(this_one).values(version=version, description=description))


def remove(tenant: Tenant, agent: AgentVersion) -> None:
    credentials.remove(tenant, agent.id)
    tenant.connection.execute(delete(tables.applied_parts).where(tables.applied_parts.c.owner == agent.id))
    tenant.connection.execute(delete(tables.agent_versions).where(tables.agent_versions.c.agent_id == agent.id))
    this_one = tables.agents.c.id == agent.id
    tenant.connection.execute(update(tables.agents).where(this_one).values(version=None, description=None))


def headers_at(tenant: Tenant, agent_id: str, url: str | None) -> str | None:
    """What the published versions send to that endpoint, sealed."""
    if url is None:
        return None
    query = select(tables.agent_versions.c.sealed_headers).where(_calling(agent_id, url)).limit(1)
    sealed: str | None = tenant.connection.scalar(query)
    return sealed


def endpoint_headers(tenant: Tenant, spec: AgentSpec, old_url: str | None, stored: str | None) -> str | None:
    if spec.endpoint is None:
        return None
    moved = "url" if old_url != spec.endpoint.url else None
    with errors_under("endpoint"):
        return secrets.to_store(tenant.keyring, spec.endpoint, "headers", stored, moved)


def url_of(agent: AgentContent | None) -> str | None:
    return agent.endpoint.url if agent and agent.endpoint else None


def parts_of(agent: AgentContent) -> credentials.Parts:
    return [([field, at], part) for field in ("tools", "live_checks") for at, part in enumerate(getattr(agent, field))]


def _calling(agent_id: str, url: str) -> ColumnElement[bool]:
    versions = tables.agent_versions.c
    # An earlier release stored the address as it is.
    is_that_one = (versions.endpoint_url == url) | (type_coerce(versions.endpoint_url, Text) == url)
    return (versions.agent_id == agent_id) & is_that_one


def _content(agent: AgentContent) -> AgentContent:
    fields = {name: getattr(agent, name) for name in AgentContent.model_fields}
    if agent.endpoint:
        fields["endpoint"] = Endpoint(**{name: getattr(agent.endpoint, name) for name in Endpoint.model_fields})
    return AgentContent(**fields)
