"""The drafts of agents."""

from operator import attrgetter
from typing import Any

from runjury_base.pages import Page
from runjury_base.problems import invalid_field, refuse_any
from runjury_contracts.agents.agents import AgentContent, AgentSpec, AgentVersion
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_kit.database.pagination import Paging
from runjury_registry.agents import store as agents
from runjury_registry.agents.domain import judge_errors, version_errors
from runjury_registry.agents.store import PinnedAgent, url_of
from runjury_registry.agents.tables import agent_versions
from runjury_registry.credentials import store as credentials
from runjury_registry.drafts import store
from runjury_registry.drafts.domain import HeldHeaders, Merge, Pending
from runjury_registry.equality import same
from runjury_registry.models import store as models
from runjury_registry.organizations import store as organizations
from runjury_registry.tenant import Tenant

OWNER = agent_versions.c.agent_id


def require_same_agent(tenant: Tenant, name: str, spec: AgentSpec) -> None:
    known = agents.head(tenant, name)
    if spec.identifier != (known.identifier if known else name):
        raise invalid_field("identifier", "is not that of the agent in the path")


def begin(tenant: Tenant, spec: AgentSpec, based_on: int | None, author: str) -> AgentVersion:
    newest = agents.find(tenant, spec.identifier)
    base = newest if based_on is None else agents.find(tenant, spec.identifier, based_on)
    if based_on and base is None:
        raise invalid_field("based_on", "is not a published version of this agent")
    pending = Pending(based_on=base and base.version, author=author, description_before=newest and newest.description)
    return _save(tenant, spec, base, pending)


def replace(tenant: Tenant, spec: AgentSpec, version: int) -> AgentVersion:
    old, pending = _open_draft(tenant, spec.identifier, version)
    store.close(tenant, OWNER, old.id, version)
    return _save(tenant, spec, old, pending)


def discard(tenant: Tenant, name: str, version: int) -> None:
    store.close(tenant, OWNER, _open_draft(tenant, name, version)[0].id, version)


def page(tenant: Tenant, name: str, paging: Paging) -> Page[DraftSummary]:
    agent = agents.get(tenant, name, drafts=True)
    return store.page(tenant, OWNER, agent.id, None if agent.draft else agent.version, paging)


def publish(tenant: Tenant, name: str, version: int) -> AgentVersion:
    draft, pending = _open_draft(tenant, name, version)
    newest = agents.find(tenant, name)
    merge = Merge()
    newest_number = newest.version if newest else None
    base = agents.get(tenant, name, pending.based_on) if pending.based_on else None
    fields, model = _merged(merge, PinnedAgent.of(base), PinnedAgent.of(draft), PinnedAgent.of(newest))
    described = pending.description_before, pending.description, newest.description if newest else None
    description = merge.whole(["description"], *described)
    if fields["endpoint"] and (fields["model"] or fields["prompt"]):
        merge.clash(["endpoint"], "the agent's form")
        fields["endpoint"] = None
    pinned = PinnedAgent(AgentContent(**fields), model)
    url = url_of(pinned.content)
    headers = agents.headers_at(tenant, draft.id, url)
    if held := pending.endpoint_headers:
        if url != url_of(draft) or credentials.overtaken(tenant, held, headers):
            merge.clash(["endpoint", "headers"], "them")
        headers = held.sealed
    credentials.release(tenant, merge, draft.id, pending.headers, agents.parts_of(pinned.content))
    overtaken = pending.based_on != newest_number
    if overtaken and not merge.clashes:
        merge.clashes += version_errors(pinned.content, tenant.limits)
    merge.finish(version, newest_number)
    if model and not models.exists(tenant, model.id):
        raise invalid_field("model", f"the model {model.identifier!r} of this draft has been deleted")
    refuse_any(judge_errors(*pinned, organizations.judge_pool(tenant)))
    if overtaken:
        store.close(tenant, OWNER, draft.id, version)
        unchanged = newest and same(PinnedAgent.of(newest), pinned)
        version = newest.version if newest and unchanged else agents.add_version(tenant, draft.id, pinned)
    else:
        store.promote(tenant, OWNER, draft.id, version)
    agents.make_newest(tenant, draft.id, version, description, url, headers)
    return agents.with_warnings(agents.get(tenant, draft.id))


def _merged(merge: Merge, *sides: PinnedAgent) -> tuple[dict[str, Any], PinnedModel | None]:
    fields: dict[str, Any] = {}
    for name in AgentContent.model_fields:
        base, ours, theirs = (getattr(side.content, name) for side in sides)
        if isinstance(base, list):
            fields[name] = merge.named(name, base, ours, theirs, attrgetter("name"))
        elif name != "model":
            fields[name] = merge.whole([name], base, ours, theirs)
    was, mine, other = ((side.content.model, side.model) for side in sides)
    fields["model"], pin = merge.whole(["model"], was, mine, other)
    return fields, pin


def _open_draft(tenant: Tenant, name: str, version: int) -> tuple[AgentVersion, Pending]:
    pending = store.require_open(tenant, OWNER, agents.permanent_id(tenant, name), version)
    return agents.get(tenant, name, version, drafts=True), pending


def _save(tenant: Tenant, spec: AgentSpec, old: AgentVersion | None, pending: Pending) -> AgentVersion:
    pinned = PinnedAgent.checked(tenant, spec)
    agent_id = agents.ensure_id(tenant, spec.identifier)
    held = {
        "description": spec.description,
        "headers": credentials.hold(tenant, agent_id, agents.parts_of(spec), pending.headers),
        "endpoint_headers": _endpoint_headers(tenant, agent_id, spec, url_of(old), pending.endpoint_headers),
    }
    version = agents.add_version(tenant, agent_id, pinned, pending.model_copy(update=held))
    return agents.with_warnings(agents.get(tenant, agent_id, version, drafts=True))


def _endpoint_headers(
    tenant: Tenant, agent_id: str, spec: AgentSpec, old_url: str | None, held: HeldHeaders | None
) -> HeldHeaders | None:
    if spec.endpoint is None:
        return None
    published = agents.headers_at(tenant, agent_id, spec.endpoint.url)
    if "headers" in spec.endpoint.model_fields_set:
        sealed = agents.endpoint_headers(tenant, spec, spec.endpoint.url, published)
        return None if sealed == published else HeldHeaders(sealed=sealed, replaces=published)
    # Refuses to let stored headers follow a changed address.
    agents.endpoint_headers(
        tenant, spec, old_url, held.sealed if held else agents.headers_at(tenant, agent_id, old_url)
    )
    return held if old_url == spec.endpoint.url else None
