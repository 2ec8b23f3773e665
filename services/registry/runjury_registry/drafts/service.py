"""Saving, publishing and discarding the drafts of agents and evaluations."""

from asyncio import to_thread
from operator import attrgetter
from typing import Any

from runjury_base.documents import Page
from runjury_base.problems import FieldError, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentContent, AgentSpec, AgentVersion
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.evaluations.evaluations import (
    DraftSummary,
    EvaluationDraftSpec,
    EvaluationSpec,
    EvaluationVersion,
)
from runjury_contracts.evaluations.test_sets import TestSetSummary
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_registry import credentials
from runjury_registry.agents import store as agents
from runjury_registry.agents.domain import judge_errors, version_errors
from runjury_registry.agents.store import PinnedAgent, url_of
from runjury_registry.agents.tables import agent_versions
from runjury_registry.drafts import store
from runjury_registry.drafts.domain import DraftMerge, HeldHeaders, Pending
from runjury_registry.equality import canonical, same
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.domain import checks_of, evaluation_errors, test_set_errors
from runjury_registry.evaluations.schedules import schedule_warnings
from runjury_registry.evaluations.service import Edit
from runjury_registry.evaluations.uploads import checked
from runjury_registry.evaluations.versions import VersionContent
from runjury_registry.models import store as models
from runjury_registry.organizations import store as organizations
from runjury_registry.refusals import too_many, under, warned
from runjury_registry.tenant import Operation, Registry, Tenant

_AGENT = agent_versions.c.agent_id
_MOVED = "are for an address that a later save has changed. Enter the address and them again in a new draft"


def list_agent_drafts(tenant: Tenant, name: str, paging: Paging) -> Page[DraftSummary]:
    agent = agents.get(tenant, name, drafts=True)
    return store.page(tenant, _AGENT, agent.id, None if agent.draft else agent.version, paging)


def list_evaluation_drafts(tenant: Tenant, name: str, paging: Paging) -> Page[DraftSummary]:
    newest = evaluations.get(tenant, name)
    return store.page(tenant, evaluations.OWNER, newest.id, newest.version, paging)


async def save_agent_draft(
    registry: Registry,
    caller: Caller,
    attempt: Attempt,
    name: str,
    spec: AgentSpec,
    based_on: int | None,
    draft: int | None,
    restores: int | None = None,
) -> AgentVersion:
    """Replace `draft`, or else begin a draft from `based_on`."""

    def save(tenant: Tenant) -> AgentVersion:
        if spec.identifier != agents.identifier_of(tenant, name):
            raise invalid_field("identifier", "is not that of the agent in the path")
        if draft:
            return _add_agent_draft(tenant, spec, *_close_agent_draft(tenant, spec.identifier, draft))
        newest = agents.find(tenant, spec.identifier)
        base = newest if based_on is None else agents.find(tenant, spec.identifier, based_on)
        if based_on and base is None:
            raise invalid_field("based_on", "is not a published version of this agent")
        description = newest and newest.description
        pending = Pending(
            based_on=base and base.version, author=caller.actor, description_before=description, restores=restores
        )
        return _add_agent_draft(tenant, spec, agents.to_restore(tenant, name, restores) or base, pending)

    await to_thread(refuse_any, version_errors(spec, registry.limits))
    action = "replace_agent_draft" if draft else "create_agent_draft"
    operation = Operation(caller, action, {"agent": name, "version": draft}, "agent", draft=True)
    return await registry.perform_once(operation, attempt, AgentVersion, save)


async def publish_agent_draft(
    registry: Registry, caller: Caller, attempt: Attempt, name: str, version: int, overrule: int | None = None
) -> AgentVersion:
    operation = Operation(caller, "publish_agent_draft", {"agent": name, "version": version}, "agent")
    return await registry.perform_once(operation, attempt, AgentVersion, publish_agent, name, version, overrule)


async def discard_agent_draft(registry: Registry, caller: Caller, name: str, version: int) -> None:
    operation = Operation(caller, "discard_agent_draft", {"agent": name, "version": version}, draft=True)
    await registry.perform(operation, _close_agent_draft, name, version)


async def save_evaluation_draft(
    registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, spec: EvaluationDraftSpec
) -> EvaluationVersion:
    """Replace `edit.draft`, or else begin a draft from `edit.based_on`. What the spec leaves out stays as it was."""

    def save(tenant: Tenant) -> EvaluationVersion:
        old = _base_of_draft(tenant, edit)
        changes = {field: getattr(whole, field) for field in spec.model_fields_set}
        new = _spec_of(tenant, old, VersionContent.stored(tenant, old)).model_copy(update=changes)
        refuse_any(_new_errors(tenant, caller, new, old))
        return versions.revise(tenant, old, versions.content_of(tenant, old.id, new, old), checks_of(new), caller.actor)

    action = "replace_evaluation_draft" if edit.draft else "create_evaluation_draft"
    operation = edit.operation(caller, action, version=edit.draft)
    operation.draft = True
    partial_spec = EvaluationSpec.model_construct(**dict(spec))
    async with checked(partial_spec, registry.limits, evaluation_errors) as (whole, warnings):
        return warned(await registry.perform_once(operation, attempt, EvaluationVersion, save), warnings)


async def publish_evaluation_draft(
    registry: Registry, caller: Caller, attempt: Attempt, name: str, version: int, overrule: int | None = None
) -> EvaluationVersion:
    operation = Edit(name).operation(caller, "publish_evaluation_draft", version=version)
    before = await registry.read(caller.organization, evaluations.summary, name)
    saved = await registry.perform_once(
        operation, attempt, EvaluationVersion, _publish_evaluation, caller, name, version, overrule
    )
    return warned(saved, await schedule_warnings(registry, caller, before, saved.agents))


async def discard_evaluation_draft(registry: Registry, caller: Caller, name: str, version: int) -> None:
    def discard(tenant: Tenant) -> None:
        versions.close_draft(tenant, evaluations.get_draft(tenant, name, version))

    operation = Operation(caller, "discard_evaluation_draft", {"evaluation": name, "version": version}, draft=True)
    await registry.perform(operation, discard)


def _close_agent_draft(tenant: Tenant, name: str, version: int) -> tuple[AgentVersion, Pending]:
    draft, pending = _open_agent_draft(tenant, name, version)
    store.close(tenant, _AGENT, draft.id, version)
    return draft, pending


def publish_agent(tenant: Tenant, name: str, version: int, overrule: int | None = None) -> AgentVersion:
    draft, pending = _open_agent_draft(tenant, name, version)
    newest = agents.find(tenant, name)
    newest_number = newest.version if newest else None
    merge = DraftMerge(ours_wins=newest is not None and overrule == newest_number)
    base = agents.get(tenant, name, pending.based_on) if pending.based_on else None
    fields, model = _merged_agent(merge, PinnedAgent.of(base), PinnedAgent.of(draft), PinnedAgent.of(newest))
    described = pending.description_before, pending.description, newest.description if newest else None
    description = merge.whole(["description"], *described)
    if fields["endpoint"] and (fields["model"] or fields["prompt"]):
        merge.clash(["endpoint"], "the agent's form")
        fields |= {name: getattr(draft, name) for name in ("endpoint", "model", "prompt")}
        model = draft.pinned_model
    pinned = PinnedAgent(AgentContent(**fields), model)
    url = url_of(pinned.content)
    headers = agents.headers_at(tenant, draft.id, url)
    if held := pending.endpoint_headers:
        if url != url_of(draft):
            # A secret goes to no other address than the one that it was entered for.
            merge.clashes.append(FieldError.at(["endpoint", "headers"], _MOVED))
        elif credentials.overtaken(tenant, held, headers):
            merge.clash(["endpoint", "headers"], "them")
        headers = held.sealed
    credentials.release(tenant, merge, draft.id, pending.headers, agents.parts_of(pinned.content))
    overtaken = pending.based_on != newest_number
    if overtaken and not merge.clashes:
        merge.clashes += version_errors(pinned.content, tenant.limits)
    merge.finish(version, newest_number)
    models.require_existing(tenant, model, "model")
    refuse_any(judge_errors(*pinned, organizations.judge_pool(tenant)))
    if overtaken:
        store.close(tenant, _AGENT, draft.id, version)
        unchanged = newest and same(PinnedAgent.of(newest), pinned)
        version = newest.version if newest and unchanged else agents.add_version(tenant, draft.id, pinned)
    else:
        store.promote(tenant, _AGENT, draft.id, version)
    agents.make_newest(tenant, draft.id, version, description, url, headers)
    return agents.with_warnings(agents.get(tenant, draft.id))


def _merged_agent(merge: DraftMerge, *sides: PinnedAgent) -> tuple[dict[str, Any], PinnedModel | None]:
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


def _open_agent_draft(tenant: Tenant, name: str, version: int) -> tuple[AgentVersion, Pending]:
    pending = store.require_open(tenant, _AGENT, agents.permanent_id(tenant, name), version)
    return agents.get(tenant, name, version, drafts=True), pending


def _add_agent_draft(tenant: Tenant, spec: AgentSpec, old: AgentVersion | None, pending: Pending) -> AgentVersion:
    pinned = PinnedAgent.checked(tenant, spec, agents.to_restore(tenant, spec.identifier, pending.restores))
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
    kept = held.sealed if held else agents.headers_at(tenant, agent_id, old_url)
    # Refuses to let stored headers follow a changed address.
    agents.endpoint_headers(tenant, spec, old_url, kept)
    return held if old_url == spec.endpoint.url else None


def _publish_evaluation(
    tenant: Tenant, caller: Caller, name: str, version: int, overrule: int | None
) -> EvaluationVersion:
    draft = evaluations.get_draft(tenant, name, version)
    newest = evaluations.get(tenant, name)
    merge = DraftMerge(ours_wins=overrule == newest.version)
    pending = store.require_open(tenant, evaluations.OWNER, draft.id, version)
    base = evaluations.get(tenant, name, pending.based_on)
    content = _merged_evaluation(merge, *(VersionContent.stored(tenant, side) for side in (base, draft, newest)))
    spec = _spec_of(tenant, newest, content)
    credentials.release(tenant, merge, draft.id, pending.headers, checks_of(spec), draft.id)
    overtaken = base.version != newest.version
    if overtaken and not merge.clashes:
        merge.clashes += too_many("scenarios", len(spec.scenarios), tenant.limits)
        if spec.test_set:
            merge.clashes += under(test_set_errors(spec.test_set, tenant.limits), "test_set")
        merge.clashes += _new_errors(tenant, caller, spec, newest)
    merge.finish(version, newest.version)
    if overtaken:
        versions.close_draft(tenant, draft)
        versions.publish(tenant, draft.id, content, newest)
    else:
        refuse_any(_new_errors(tenant, caller, spec, newest))
        store.promote(tenant, evaluations.OWNER, draft.id, version)
        versions.set_head(tenant, draft.id, version=version)
    return evaluations.with_warnings(tenant, evaluations.get(tenant, draft.id))


def _merged_evaluation(
    merge: DraftMerge, base: VersionContent, ours: VersionContent, theirs: VersionContent
) -> VersionContent:
    agents = merge.named("agents", sorted(base.agents), sorted(ours.agents), sorted(theirs.agents), str)
    if not agents:
        merge.clash(["agents"], "them, and none would be left")
        agents = sorted(ours.agents)
    judge_model = merge.whole(["judge_model"], base.judge_model, ours.judge_model, theirs.judge_model)
    scenarios = merge.named(
        "scenarios", base.scenarios, ours.scenarios, theirs.scenarios, attrgetter("id"), attrgetter("title")
    )
    if not (base.test_set and ours.test_set and theirs.test_set):
        was, mine, other = ((side.test_set, side.case_ids) for side in (base, ours, theirs))
        return VersionContent(agents, judge_model, scenarios, *merge.whole(["test_set"], was, mine, other))
    # A case has no name but its content, so two edits of one cannot be told from two additions.
    ids = merge.whole(["test_set", "cases"], base.case_ids, ours.case_ids, theirs.case_ids, "them")
    sides = base.test_set, ours.test_set, theirs.test_set
    methods = merge.whole(["test_set", "methods"], sides[0].methods, sides[1].methods, sides[2].methods, "them")
    values = merge.whole(["test_set", "values"], sides[0].values, sides[1].values, sides[2].values, "them")
    summary = TestSetSummary(methods=methods, values=values, case_count=len(ids))
    return VersionContent(agents, judge_model, scenarios, summary, ids)


def _base_of_draft(tenant: Tenant, edit: Edit) -> EvaluationVersion:
    if edit.draft:
        return evaluations.get_draft(tenant, edit.evaluation, edit.draft)
    newest = evaluations.get(tenant, edit.evaluation)
    if base := evaluations.find(tenant, edit.evaluation, edit.based_on) if edit.based_on else newest:
        return base
    raise invalid_field("based_on", "is not a published version of this evaluation")


def _spec_of(tenant: Tenant, evaluation: EvaluationVersion, content: VersionContent) -> EvaluationSpec:
    test_set = evaluations.test_set_of(tenant, evaluation.id, content.test_set, content.case_ids)
    fields = {"agents": content.agents, "judge_model": content.judge_model, "scenarios": list(content.scenarios)}
    # Each part was validated when it was saved.
    empty = EvaluationSpec(identifier=evaluation.identifier, agents=evaluation.agents)
    return empty.model_copy(update={**fields, "test_set": test_set})


def _new_errors(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion) -> list[FieldError]:
    """A scenario that an agent's change has broken does not hold up a draft that leaves it alone."""
    errors = list(versions.reference_errors(tenant, caller, spec))
    if not errors or not same([sorted(spec.agents), spec.judge_model], [sorted(old.agents), old.judge_model]):
        return errors
    known = {canonical(scenario) for scenario in old.scenarios}
    untouched = [["scenarios", at] for at, scenario in enumerate(spec.scenarios) if canonical(scenario) in known]
    return [error for error in errors if error.location[:2] not in untouched]
