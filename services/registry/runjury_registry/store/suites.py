"""Applying a suite. The caller's transaction makes it all or nothing."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from runjury_checks.live import live_warnings
from runjury_contracts.evaluations import EvaluationSpec
from runjury_contracts.problems import FieldError, Refused, refuse_any
from runjury_contracts.suite import Applied, AppliedItem, Suite
from runjury_registry.store import agents, evaluations, models
from runjury_registry.tenant import Tenant

Spec = TypeVar("Spec")


def apply(tenant: Tenant, suite: Suite) -> Applied:
    saved_models = _save_each(tenant, "models", suite.models, models.save)
    saved_agents = _save_each(tenant, "agents", suite.agents, agents.save)
    saved_evaluations = _save_each(tenant, "evaluations", suite.evaluations, _save_evaluation)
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


def _save_evaluation(tenant: Tenant, spec: EvaluationSpec) -> AppliedItem:
    return evaluations.save(tenant, spec, evaluations.find(tenant, spec.identifier))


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
