"""Prepares new runs, and stores nothing. The registry pins the versions that they use, never from a cache."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from runjury_base.ids import is_private
from runjury_base.problems import FieldError, Refused, Unavailable, invalid, invalid_field, refuse_any
from runjury_contracts.access.callers import Caller, Scope
from runjury_contracts.evaluations.evaluations import EvaluationNames, EvaluationSummary, Unsaved
from runjury_contracts.evaluations.test_sets import TestSet
from runjury_contracts.runs.private import PlannedSuite, PrivateRunRequest
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_directory.client import directory_of
from runjury_kit.peers import segment
from runjury_kit.service import Context
from runjury_orchestrator.runs.domain import snapshots
from runjury_orchestrator.runs.domain.selections import selected
from runjury_orchestrator.runs.snapshots import snapshot_of
from runjury_orchestrator.runs.store import NewRun, RunEvaluation, RunRow

_WAIT_SECONDS = 60
_NAMES_SECONDS = 1
_SAME_FOR_ALL = {"agent", "model", "models", "version"}


async def published_evaluation(context: Context, asker: Caller | str, name: str) -> EvaluationSummary:
    return await context.peer("registry").ask(asker, f"/internal/evaluations/{segment(name)}", EvaluationSummary)


async def present_names(context: Context, caller: Caller, *run_ids: str) -> dict[str, str]:
    """Evaluations' identifiers by id. While the registry is away, a run goes by the one that it was started with."""
    if all(map(is_private, run_ids)):
        return {}
    registry = context.peer("registry")
    try:
        found = await registry.ask(caller, "/internal/evaluation-names", EvaluationNames, wait=_NAMES_SECONDS)
    except (Refused, Unavailable):
        return {}
    return found.identifiers


async def plan_saved(context: Context, caller: Caller, evaluation: str, request: RunRequest) -> RunPlan:
    target = f"/internal/evaluations/{segment(evaluation)}/plan"
    asked = request.model_copy(update={"rubrics": {}, "baseline": {}})
    return await context.peer("registry").ask(caller, target, RunPlan, asked, wait=_WAIT_SECONDS)


async def plan_suite(context: Context, caller: Caller, body: bytes, **query: object) -> PlannedSuite:
    """`body` is a request with a `suite`. It is passed on as it came, since writing it again would mask its secrets."""
    target = "/internal/suites/plan?" + urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return (await context.peer("registry").forward(caller, "POST", target, {}, body)).read(PlannedSuite)


async def plan_unsaved(context: Context, caller: Caller, unsaved: Unsaved, methods_field: str) -> RunPlan:
    """Refusals name the fields of the caller's request, in which the methods are called `methods_field`."""
    try:
        refuse_any(_secrets(unsaved.test_set))
        registry = context.peer("registry")
        return await registry.ask(caller, "/internal/plans", RunPlan, unsaved, wait=_WAIT_SECONDS)
    except Refused as refusal:
        if not refusal.problem.errors:
            raise
        errors = (
            FieldError.at([methods_field, *one.location[1:]], one.message) if one.location[:1] == ["methods"] else one
            for one in refusal.problem.errors
        )
        raise invalid(*errors) from None


def _secrets(test_set: TestSet) -> Iterator[FieldError]:
    """Only a stored evaluation has a place for headers, and calling a service without them would mislead."""
    message = "can only be kept by a saved evaluation, since they are secret"
    for at, method in enumerate(test_set.methods):
        if getattr(method, "headers", None):
            yield FieldError.at(["methods", at, "headers"], message)
    for at, case in enumerate(test_set.cases):
        if getattr(case.method, "headers", None):
            yield FieldError.at(["cases", at, "method", "headers"], message)


async def _billing_key_of(
    context: Context, caller: Caller, plan: RunPlan, scopes: Sequence[Scope], named: str | None = None
) -> str:
    """A key is billed for its own runs. A person has none, so theirs go to the `named` key or the `run_as`."""
    if caller.person is None and not named:
        return caller.key
    if not (key := named or plan.evaluation.run_as):
        needed = f"A person has no key, so set it on the evaluation {plan.evaluation.identifier!r} to the id of one"
        raise invalid_field("run_as", f"is not set. {needed}")
    agents = (resolved.agent.identifier for resolved in plan.casts)
    directory = await directory_of(context)
    return await directory.payer(caller, key, *agents, field=["key" if named else "run_as"], scopes=scopes)


async def default_billing_key(context: Context, caller: Caller, run: RunRow) -> str:
    """The key for further work on a run: the caller's own, or for a person the evaluation's `run_as` or the run's."""
    if caller.person and not is_unsaved(run.evaluation_id):
        with suppress(Refused):
            if run_as := (await published_evaluation(context, caller, run.evaluation_id)).run_as:
                return run_as
    return caller.key or str(run.key)


async def plan_runs(
    context: Context, caller: Caller, evaluation: str, request: RunRequest, schedule: str | None = None
) -> list[NewRun]:
    """The runs of a saved evaluation, for a request and a schedule's tick alike. Raises Refused, or Unavailable."""
    plan = await plan_saved(context, caller, evaluation, request)
    key = await _billing_key_of(context, caller, plan, ["turns"])
    return await _runs_of_plan(context, caller, key, plan, request, schedule)


async def _runs_of_plan(
    context: Context, caller: Caller, key: str, plan: RunPlan, request: RunRequest, schedule: str | None = None
) -> list[NewRun]:
    """One run for each agent, or for each agent and model."""
    snapshots.require_simulators(plan, request)
    snapshot = await snapshot_of(context, caller.organization, snapshots.scripts_of(plan), request, sealed=plan.sealed)
    evaluation = RunEvaluation.of(plan.evaluation)
    options = snapshots.RunOptions(filter=request.filter, draft_version=snapshots.draft_version_of(plan))
    return [NewRun(caller, key, request, evaluation, one, snapshot, options, schedule=schedule) for one in plan.casts]


async def plan_private_runs(
    context: Context, caller: Caller, request: PrivateRunRequest, body: bytes
) -> tuple[list[NewRun], Sequence[FieldError]]:
    """The runs of every evaluation in the suite that the filter touches, and the suite's warnings."""
    if request.version:
        raise invalid_field("version", "is for a published evaluation, and a suite has no versions")
    for name, own in request.by_evaluation.items():
        for field in sorted(own.model_fields_set & _SAME_FOR_ALL):
            raise invalid(FieldError.at(["by_evaluation", name, field], "cannot be given for one evaluation alone"))
    suite = await plan_suite(context, caller, body, agent=request.agent, model=request.model, models=request.models)
    if not suite.plans:
        raise invalid(FieldError.at(["suite", "evaluations"], "there are none, so there is nothing to run"))
    planned = []
    for position, private in selected(suite.plans, request.only):
        plan = private.plan
        key = await _billing_key_of(context, caller, plan, ["turns", "evaluate"], request.key)
        try:
            runs = await _runs_of_plan(context, caller, key, plan, _request_for(plan.evaluation.identifier, request))
        except Refused as refusal:
            if [error.field for error in refusal.problem.errors] == ["filter"]:
                continue
            if refusal.problem.status != 422:
                raise
            causes = [str(error) for error in refusal.problem.errors] or [refusal.problem.detail]
            errors = (FieldError.at(["suite", "evaluations", position], f"cannot be run: {why}") for why in causes)
            raise invalid(*errors) from None
        for new, copy in zip(runs, private.copies, strict=True):
            options = new.options.model_copy(update={"own_agent": new.resolved.agent.identifier in private.own_agents})
            planned.append(replace(new, copy=copy, options=options))
    if not planned:
        raise invalid_field("filter", f"{request.filter!r} matches no scenario title and no evaluation")
    return planned, suite.warnings


def _request_for(evaluation: str, request: PrivateRunRequest) -> RunRequest:
    fields = {name: getattr(request, name) for name in RunRequest.model_fields}
    if own := request.by_evaluation.get(evaluation):
        fields |= {name: getattr(own, name) for name in own.model_fields_set}
    if snapshots.is_selected(evaluation, fields["filter"]):
        fields["filter"] = None
    return RunRequest.model_construct(**fields)
