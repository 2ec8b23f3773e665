"""The drafts of evaluations."""

from collections.abc import Mapping
from operator import attrgetter

from runjury_base.pages import Page
from runjury_base.problems import FieldError, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion
from runjury_contracts.evaluations.test_sets import TestSetSummary
from runjury_kit.database.pagination import Paging
from runjury_registry.credentials import store as credentials
from runjury_registry.drafts import store
from runjury_registry.drafts.domain import Merge
from runjury_registry.equality import canonical, same
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.domain import checks_of
from runjury_registry.evaluations.versions import OWNER, VersionContent
from runjury_registry.scenarios.domain import count_errors
from runjury_registry.tenant import Tenant
from runjury_registry.test_sets import domain as test_set_rules
from runjury_registry.test_sets import store as test_sets


def base_of_new(tenant: Tenant, name: str, based_on: int | None) -> EvaluationVersion:
    newest = evaluations.get(tenant, name)
    if base := evaluations.find(tenant, name, based_on) if based_on else newest:
        return base
    raise invalid_field("based_on", "is not a published version of this evaluation")


def save(tenant: Tenant, caller: Caller, old: EvaluationVersion, changes: Mapping[str, object]) -> EvaluationVersion:
    """A draft that is `old` with these fields changed. If `old` is a draft, it takes its place."""
    spec = _spec_of(tenant, old, VersionContent.stored(tenant, old)).model_copy(update=changes)
    refuse_any(_new_errors(tenant, caller, spec, old))
    content = versions.content_of(tenant, old.id, spec, old)
    return versions.revise(tenant, old, content, checks_of(spec), caller.actor)


def page(tenant: Tenant, name: str, paging: Paging) -> Page[DraftSummary]:
    newest = evaluations.get(tenant, name)
    return store.page(tenant, OWNER, newest.id, newest.version, paging)


def publish(tenant: Tenant, caller: Caller, name: str, version: int) -> EvaluationVersion:
    draft = evaluations.get_draft(tenant, name, version)
    newest = evaluations.get(tenant, name)
    merge = Merge()
    pending = store.require_open(tenant, OWNER, draft.id, version)
    base = evaluations.get(tenant, name, pending.based_on)
    content = _merged(merge, *(VersionContent.stored(tenant, side) for side in (base, draft, newest)))
    spec = _spec_of(tenant, newest, content)
    credentials.release(tenant, merge, draft.id, pending.headers, checks_of(spec), draft.id)
    overtaken = base.version != newest.version
    if overtaken and not merge.clashes:
        merge.clashes += count_errors(len(spec.scenarios), tenant.limits)
        if spec.test_set:
            merge.clashes += (e.under("test_set") for e in test_set_rules.content_errors(spec.test_set, tenant.limits))
        merge.clashes += _new_errors(tenant, caller, spec, newest)
    merge.finish(version, newest.version)
    if overtaken:
        versions.close_draft(tenant, draft)
        versions.publish(tenant, draft.id, content, newest)
    else:
        refuse_any(_new_errors(tenant, caller, spec, newest))
        store.promote(tenant, OWNER, draft.id, version)
        versions.set_head(tenant, draft.id, version=version)
    return evaluations.with_warnings(tenant, evaluations.get(tenant, draft.id))


def _merged(merge: Merge, base: VersionContent, ours: VersionContent, theirs: VersionContent) -> VersionContent:
    agents = merge.named("agents", sorted(base.agents), sorted(ours.agents), sorted(theirs.agents), str)
    if not agents:
        merge.clash(["agents"], "them, and none would be left")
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


def _spec_of(tenant: Tenant, evaluation: EvaluationVersion, content: VersionContent) -> EvaluationSpec:
    test_set = test_sets.test_set_of(tenant, evaluation.id, content.test_set, content.case_ids)
    fields = {"agents": content.agents, "judge_model": content.judge_model, "scenarios": list(content.scenarios)}
    # Each part was validated when it was saved.
    return EvaluationSpec(identifier=evaluation.identifier, agents=evaluation.agents).model_copy(
        update={**fields, "test_set": test_set}
    )


def _new_errors(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion) -> list[FieldError]:
    """A scenario that an agent's change has broken does not hold up a draft that leaves it alone."""
    errors = list(versions.reference_errors(tenant, caller, spec))
    if not errors or not same([sorted(spec.agents), spec.judge_model], [sorted(old.agents), old.judge_model]):
        return errors
    known = {canonical(scenario) for scenario in old.scenarios}
    untouched = [["scenarios", at] for at, scenario in enumerate(spec.scenarios) if canonical(scenario) in known]
    return [error for error in errors if error.location[:2] not in untouched]
