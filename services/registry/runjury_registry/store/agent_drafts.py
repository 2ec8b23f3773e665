"""Saving, publishing and discarding the drafts of agents."""

from operator import attrgetter
from typing import Any

from runjury_base.pages import Page
from runjury_base.problems import invalid_field, refuse_any
from runjury_contracts.agents.agents import AgentContent, AgentSpec, AgentVersion
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_kit.database.paging import Paging
from runjury_registry.domain.live import judge_errors
from runjury_registry.domain.merging import Merge
from runjury_registry.domain.pending import HeldHeaders, Pending
from runjury_registry.domain.sameness import same
from runjury_registry.domain.suites import version_errors
from runjury_registry.store import agents, credentials, drafts, models, organizations
from runjury_registry.store import saving_agents as saving
from runjury_registry.store.saving_agents import Pinned, url_of
from runjury_registry.tables.versions import agent_versions
from runjury_registry.tenant import Tenant

OWNER = agent_versions.c.agent_id


def begin(tenant: Tenant, spec: AgentSpec, based_on: int | None, author: str) -> AgentVersion:
    newest = agents.find(tenant, spec.identifier)
    base = newest if based_on is None else agents.find(tenant, spec.identifier, based_on)
    if based_on and base is None:
        raise invalid_field("based_on", "is not a published version of this agent")
    pending = Pending(based_on=base and base.version, author=author, description_before=newest and newest.description)
    return _save(tenant, spec, base, pending)


def replace(tenant: Tenant, spec: AgentSpec, version: int) -> AgentVersion:
    old, pending = _opened(tenant, spec.identifier, version)
    drafts.close(tenant, OWNER, old.id, version)
    return _save(tenant, spec, old, pending)


def discard(tenant: Tenant, name: str, version: int) -> None:
    drafts.close(tenant, OWNER, _opened(tenant, name, version)[0].id, version)


def page(tenant: Tenant, name: str, paging: Paging) -> Page[DraftSummary]:
    agent = agents.get(tenant, name, drafts=True)
    return drafts.page(tenant, OWNER, agent.id, None if agent.draft else agent.version, paging)


def publish(tenant: Tenant, name: str, version: int) -> AgentVersion:
    draft, pending = _opened(tenant, name, version)
    newest, merge = agents.find(tenant, name), Merge()
    newest_number = newest.version if newest else None
    base = agents.get(tenant, name, pending.based_on) if pending.based_on else None
    fields, model = _merged(merge, Pinned.of(base), Pinned.of(draft), Pinned.of(newest))
    described = pending.description_before, pending.description, newest.description if newest else None
    description = merge.whole(["description"], *described)
    if fields["endpoint"] and (fields["model"] or fields["prompt"]):
        merge.clash(["endpoint"], "the agent's form")
        fields["endpoint"] = None
    pinned = Pinned(AgentContent(**fields), model)
    url = url_of(pinned.content)
    headers = saving.headers_at(tenant, draft.id, url)
    if held := pending.endpoint_headers:
        if url != url_of(draft) or credentials.overtaken(tenant, held, headers):
            merge.clash(["endpoint", "headers"], "them")
        headers = held.sealed
    credentials.release(tenant, merge, draft.id, pending.headers, saving.parts_of(pinned.content))
    overtaken = pending.based_on != newest_number
    if overtaken and not merge.clashes:
        merge.clashes += version_errors(pinned.content, tenant.limits)
    merge.finish(version, newest_number)
    if model and not models.exists(tenant, model.id):
        raise invalid_field("model", f"the model {model.identifier!r} of this draft has been deleted")
    refuse_any(judge_errors(*pinned, organizations.bench(tenant)))
    if overtaken:
        drafts.close(tenant, OWNER, draft.id, version)
        unchanged = newest and same(Pinned.of(newest), pinned)
        version = newest.version if newest and unchanged else saving.add_version(tenant, draft.id, pinned)
    else:
        drafts.promote(tenant, OWNER, draft.id, version)
    saving.make_newest(tenant, draft.id, version, description, url, headers)
    return agents.with_warnings(agents.get(tenant, draft.id))


def _merged(merge: Merge, *sides: Pinned) -> tuple[dict[str, Any], PinnedModel | None]:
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


def _opened(tenant: Tenant, name: str, version: int) -> tuple[AgentVersion, Pending]:
    pending = drafts.opened(tenant, OWNER, agents.permanent_id(tenant, name), version)
    return agents.get(tenant, name, version, drafts=True), pending


def _save(tenant: Tenant, spec: AgentSpec, old: AgentVersion | None, pending: Pending) -> AgentVersion:
    pinned, agent_id = Pinned.checked(tenant, spec), saving.enrol(tenant, spec.identifier)
    held = {
        "description": spec.description,
        "headers": credentials.hold(tenant, agent_id, saving.parts_of(spec), pending.headers),
        "endpoint_headers": _endpoint_headers(tenant, agent_id, spec, url_of(old), pending.endpoint_headers),
    }
    version = saving.add_version(tenant, agent_id, pinned, pending.model_copy(update=held))
    return agents.with_warnings(agents.get(tenant, agent_id, version, drafts=True))


def _endpoint_headers(
    tenant: Tenant, agent_id: str, spec: AgentSpec, old_url: str | None, held: HeldHeaders | None
) -> HeldHeaders | None:
    if spec.endpoint is None:
        return None
    published = saving.headers_at(tenant, agent_id, spec.endpoint.url)
    if "headers" in spec.endpoint.model_fields_set:
        sealed = saving.endpoint_headers(tenant, spec, spec.endpoint.url, published)
        return None if sealed == published else HeldHeaders(sealed=sealed, replaces=published)
    # Refuses to let stored headers follow a changed address.
    saving.endpoint_headers(
        tenant, spec, old_url, held.sealed if held else saving.headers_at(tenant, agent_id, old_url)
    )
    return held if old_url == spec.endpoint.url else None
