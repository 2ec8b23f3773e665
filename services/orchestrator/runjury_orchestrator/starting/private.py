"""The runs of a suite that is played without being published."""

from dataclasses import replace

from runjury_base.problems import FieldError, Refused, invalid, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.private import PlannedSuite, PrivatePlan, PrivateRunRequest
from runjury_contracts.runs.runs import RunRequest
from runjury_kit.directory import directory_of
from runjury_kit.service import Context
from runjury_orchestrator.domain.snapshots import is_selected
from runjury_orchestrator.starting.saved import PlannedRuns, runs_of_plan
from runjury_orchestrator.store.copies import SealedCopy
from runjury_orchestrator.store.runs import NewRun

_SAME_FOR_ALL = {"agent", "model", "version"}


def check(request: PrivateRunRequest) -> None:
    if request.version:
        raise invalid_field("version", "is for a published evaluation, and a suite has no versions")
    for name, own in request.by_evaluation.items():
        for field in sorted(own.model_fields_set & _SAME_FOR_ALL):
            raise invalid(FieldError.at(["by_evaluation", name, field], "cannot be given for one evaluation alone"))


async def private_runs(
    context: Context, caller: Caller, request: PrivateRunRequest, planned: PlannedSuite
) -> PlannedRuns:
    """Of every evaluation that the filter touches. Stores nothing."""
    if not planned.plans:
        raise invalid(FieldError.at(["suite", "evaluations"], "there are none, so there is nothing to run"))
    new: list[NewRun] = []
    for position, plan in enumerate(planned.plans):
        one = await _charged_to(context, caller, request.key, plan) if request.key else plan
        try:
            new += await _runs_of(context, caller, _request_for(one.plan.evaluation.identifier, request), one)
        except Refused as refusal:
            fields = [error.field for error in refusal.problem.errors]
            if refusal.problem.status != 422 or "run_as" in fields:
                raise
            if fields != ["filter"]:
                causes = [str(error) for error in refusal.problem.errors] or [refusal.problem.detail]
                errors = (FieldError.at(["suite", "evaluations", position], f"cannot be run: {why}") for why in causes)
                raise invalid(*errors) from None
    if not new:
        raise invalid_field("filter", f"{request.filter!r} matches no scenario title and no evaluation")
    return PlannedRuns(new)


async def _charged_to(context: Context, caller: Caller, key: str, planned: PrivatePlan) -> PrivatePlan:
    plan = planned.plan
    payer = await (await directory_of(context)).payer(caller, key, *(cast.agent.identifier for cast in plan.casts))
    evaluation = plan.evaluation.model_copy(update={"run_as": payer})
    return planned.model_copy(update={"plan": plan.model_copy(update={"evaluation": evaluation})})


def _request_for(evaluation: str, request: PrivateRunRequest) -> RunRequest:
    fields = {name: getattr(request, name) for name in RunRequest.model_fields}
    if own := request.by_evaluation.get(evaluation):
        fields |= {name: getattr(own, name) for name in own.model_fields_set}
    if is_selected(evaluation, fields["filter"]):
        fields["filter"] = None
    return RunRequest.model_construct(**fields)


async def _runs_of(context: Context, caller: Caller, request: RunRequest, planned: PrivatePlan) -> list[NewRun]:
    runs = await runs_of_plan(context, caller, planned.plan, request)
    return [
        replace(
            new,
            copy=SealedCopy.of(context, copy),
            terms=new.terms.model_copy(update={"own_agent": new.cast.agent.identifier in planned.own_agents}),
        )
        for new, copy in zip(runs, planned.copies, strict=True)
    ]
