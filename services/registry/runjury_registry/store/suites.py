"""Applying a suite. The caller's transaction makes it all or nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from runjury_base.problems import FieldError, Refused, refuse_any
from runjury_checks.live import live_warnings
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_contracts.evaluations.suites import Applied, AppliedItem, Suite
from runjury_registry.store import evaluations, models, saving_agents, saving_evaluations
from runjury_registry.tenant import Tenant

Spec = TypeVar("Spec")


def apply(tenant: Tenant, caller: Caller, suite: Suite) -> Applied:
    require_reach(caller, suite)
    return save(tenant, caller, suite, may_change_models=caller.agents is None)


def require_reach(caller: Caller, suite: Suite) -> None:
    for position, agent in enumerate(suite.agents):
        caller.require_agent(agent.identifier, ["agents", position, "identifier"])


def save(tenant: Tenant, caller: Caller, suite: Suite, *, may_change_models: bool) -> Applied:
    saved_models = _save_each(tenant, "models", suite.models, models.save)
    if not may_change_models:
        _refuse_changes(saved_models)
    saved_agents = _save_each(tenant, "agents", suite.agents, saving_agents.save)
    saved_evaluations = _save_each(tenant, "evaluations", suite.evaluations, partial(_save_evaluation, caller))
    warnings = [
        warning.under("agents", position)
        for position, agent in enumerate(suite.agents)
        for warning in live_warnings(agent.live_checks)
    ]
    warnings += [
        warning.under("evaluations", position)
        for position, spec in enumerate(suite.evaluations)
        for warning in evaluations.warnings(tenant, spec)
    ]
    return Applied(models=saved_models, agents=saved_agents, evaluations=saved_evaluations, warnings=warnings)


def _refuse_changes(saved_models: Sequence[AppliedItem]) -> None:
    changed = [at for at, model in enumerate(saved_models) if model.change != "unchanged"]
    if changed:
        detail = "Models concern the whole organization, and the key is limited to some of its agents."
        raise Refused(403, detail, [FieldError.at(["models", at], "is not as it is stored") for at in changed])


def _save_evaluation(caller: Caller, tenant: Tenant, spec: EvaluationSpec) -> AppliedItem:
    old = evaluations.find(tenant, spec.identifier)
    return saving_evaluations.save(tenant, caller, spec, old if old and caller.reaches(*old.agents) else None)


def _save_each(
    tenant: Tenant, section: str, specs: Sequence[Spec], save: Callable[[Tenant, Spec], AppliedItem]
) -> list[AppliedItem]:
    """Report all of a section's errors together. Later sections wait, as theirs would mostly be consequences."""
    saved: list[AppliedItem] = []
    errors: list[FieldError] = []
    for position, spec in enumerate(specs):
        try:
            saved.append(save(tenant, spec))
        except Refused as refusal:
            causes = refusal.problem.errors or [FieldError.at([], refusal.problem.detail)]
            errors += [cause.under(section, position) for cause in causes]
    refuse_any(errors)
    return saved
