"""Saving, publishing and discarding the drafts of evaluations."""

from collections.abc import Mapping
from operator import attrgetter

from runjury_base.pages import Page
from runjury_base.problems import FieldError, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion
from runjury_contracts.evaluations.test_sets import TestSetSummary
from runjury_kit.database.paging import Paging
from runjury_registry.domain import test_sets as test_set_rules
from runjury_registry.domain.merging import Merge
from runjury_registry.domain.sameness import canonical, same
from runjury_registry.domain.scenarios import count_errors
from runjury_registry.store import cases, credentials, drafts, evaluation_versions, evaluations
from runjury_registry.store import saving_evaluations as saving
from runjury_registry.store.evaluation_versions import OWNER, Measured
from runjury_registry.tenant import Tenant


def opened(tenant: Tenant, name: str, version: int) -> EvaluationVersion:
    drafts.opened(tenant, OWNER, evaluations.get(tenant, name).id, version)
    return evaluations.get(tenant, name, version, drafts=True)


def base_of_new(tenant: Tenant, name: str, based_on: int | None) -> EvaluationVersion:
    newest = evaluations.get(tenant, name)
    if base := evaluations.find(tenant, name, based_on) if based_on else newest:
        return base
    raise invalid_field("based_on", "is not a published version of this evaluation")


def save(tenant: Tenant, caller: Caller, old: EvaluationVersion, changes: Mapping[str, object]) -> EvaluationVersion:
    """A draft that is `old` with these fields changed. If `old` is a draft, it takes its place."""
    spec = _whole(tenant, old, Measured.stored(tenant, old)).model_copy(update=changes)
    refuse_any(_new_errors(tenant, caller, spec, old))
    measured = saving.measured(tenant, old.id, spec, old)
    return evaluation_versions.revise(tenant, old, measured, saving.checks_of(spec), caller.actor)


def page(tenant: Tenant, name: str, paging: Paging) -> Page[DraftSummary]:
    newest = evaluations.get(tenant, name)
    return drafts.page(tenant, OWNER, newest.id, newest.version, paging)


def publish(tenant: Tenant, caller: Caller, name: str, version: int) -> EvaluationVersion:
    draft, newest, merge = opened(tenant, name, version), evaluations.get(tenant, name), Merge()
    pending = drafts.opened(tenant, OWNER, draft.id, version)
    base = evaluations.get(tenant, name, pending.based_on)
    measured = _merged(merge, *(Measured.stored(tenant, side) for side in (base, draft, newest)))
    spec = _whole(tenant, newest, measured)
    credentials.release(tenant, merge, draft.id, pending.headers, saving.checks_of(spec), draft.id)
    overtaken = base.version != newest.version
    if overtaken and not merge.clashes:
        merge.clashes += count_errors(len(spec.scenarios), tenant.limits)
        if spec.test_set:
            merge.clashes += (e.under("test_set") for e in test_set_rules.content_errors(spec.test_set, tenant.limits))
        merge.clashes += _new_errors(tenant, caller, spec, newest)
    merge.finish(version, newest.version)
    if overtaken:
        evaluation_versions.close(tenant, draft)
        evaluation_versions.publish(tenant, draft.id, measured, newest)
    else:
        refuse_any(_new_errors(tenant, caller, spec, newest))
        drafts.promote(tenant, OWNER, draft.id, version)
        evaluation_versions.set_head(tenant, draft.id, version=version)
    return evaluations.with_warnings(tenant, evaluations.get(tenant, draft.id))


def _merged(merge: Merge, base: Measured, ours: Measured, theirs: Measured) -> Measured:
    agents = merge.named("agents", sorted(base.agents), sorted(ours.agents), sorted(theirs.agents), str)
    if not agents:
        merge.clash(["agents"], "them, and none would be left")
    judge_model = merge.whole(["judge_model"], base.judge_model, ours.judge_model, theirs.judge_model)
    scenarios = merge.named(
        "scenarios", base.scenarios, ours.scenarios, theirs.scenarios, attrgetter("id"), attrgetter("title")
    )
    if not (base.test_set and ours.test_set and theirs.test_set):
        was, mine, other = ((side.test_set, side.case_ids) for side in (base, ours, theirs))
        return Measured(agents, judge_model, scenarios, *merge.whole(["test_set"], was, mine, other))
    # A case has no name but its content, so two edits of one cannot be told from two additions.
    ids = merge.whole(["test_set", "cases"], base.case_ids, ours.case_ids, theirs.case_ids, "them")
    terms = {
        name: merge.whole(
            ["test_set", name],
            getattr(base.test_set, name),
            getattr(ours.test_set, name),
            getattr(theirs.test_set, name),
            "them",
        )
        for name in ("methods", "values")
    }
    return Measured(agents, judge_model, scenarios, TestSetSummary(**terms, case_count=len(ids)), ids)


def _whole(tenant: Tenant, evaluation: EvaluationVersion, measured: Measured) -> EvaluationSpec:
    test_set = cases.test_set_of(tenant, evaluation.id, measured.test_set, measured.case_ids)
    fields = {"agents": measured.agents, "judge_model": measured.judge_model, "scenarios": list(measured.scenarios)}
    # Each part was validated when it was saved.
    return EvaluationSpec(identifier=evaluation.identifier, agents=evaluation.agents).model_copy(
        update={**fields, "test_set": test_set}
    )


def _new_errors(tenant: Tenant, caller: Caller, spec: EvaluationSpec, old: EvaluationVersion) -> list[FieldError]:
    """A scenario that an agent's change has broken does not hold up a draft that leaves it alone."""
    errors = list(saving.reference_errors(tenant, caller, spec))
    if not errors or not same([sorted(spec.agents), spec.judge_model], [sorted(old.agents), old.judge_model]):
        return errors
    known = {canonical(scenario) for scenario in old.scenarios}
    untouched = [["scenarios", at] for at, scenario in enumerate(spec.scenarios) if canonical(scenario) in known]
    return [error for error in errors if error.location[:2] not in untouched]
