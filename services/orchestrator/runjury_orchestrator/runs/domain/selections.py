"""Narrows a suite's plans to the conversations that a request's `only` names."""

from collections.abc import Iterator, Mapping, Sequence

from runjury_base.problems import FieldError, invalid
from runjury_contracts.runs.private import PrivatePlan
from runjury_contracts.runs.runs import RunPlan
from runjury_grading.methods import conversations

Selection = Mapping[str, Mapping[str, Sequence[int]]]
"""By evaluation and agent, the positions of conversations."""


def selected(plans: Sequence[PrivatePlan], only: Selection | None) -> Iterator[tuple[int, PrivatePlan]]:
    """Each plan with its evaluation's position. Raises Refused if the selection names what is not there."""
    if only is None:
        yield from enumerate(plans)
        return
    unfound = {(evaluation, agent) for evaluation, by_agent in only.items() for agent in by_agent}
    if not unfound:
        raise invalid(FieldError.at(["only"], "names no conversation, so there is nothing to run"))
    for position, private in enumerate(plans):
        evaluation = private.plan.evaluation.identifier
        for resolved, copy in zip(private.plan.casts, private.copies, strict=True):
            agent = resolved.agent.identifier
            if (positions := only.get(evaluation, {}).get(agent)) is not None:
                unfound.discard((evaluation, agent))
                plan = _narrowed(private.plan, set(positions), ["only", evaluation, agent])
                own = plan.model_copy(update={"casts": [resolved]})
                yield position, private.model_copy(update={"plan": own, "copies": [copy]})
    if unfound:
        raise invalid(*(FieldError.at(["only", *names], "is no run of this suite") for names in sorted(unfound)))


def _narrowed(plan: RunPlan, positions: set[int], location: list[str]) -> RunPlan:
    scenarios = plan.evaluation.scenarios
    of_cases = conversations(plan.test_set.cases) if plan.test_set else []
    total = len(scenarios) + len(of_cases)
    if not positions or min(positions) < 0 or max(positions) >= total:
        raise invalid(FieldError.at(location, f"must be positions from 0 to {total - 1}, and at least one"))
    kept = [scenario for at, scenario in enumerate(scenarios) if at in positions]
    plan = plan.model_copy(update={"evaluation": plan.evaluation.model_copy(update={"scenarios": kept})})
    if plan.test_set is None:
        return plan
    chosen = (own for at, own in enumerate(of_cases, len(scenarios)) if at in positions)
    cases = [plan.test_set.cases[at] for own in chosen for at in own]
    return plan.model_copy(update={"test_set": plan.test_set.model_copy(update={"cases": cases})})
