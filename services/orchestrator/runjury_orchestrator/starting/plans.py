"""Has the registry pin what a run will use. Never from a cache."""

from collections.abc import Iterator
from urllib.parse import urlencode

from runjury_base.problems import FieldError, Refused, invalid, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import Unsaved
from runjury_contracts.evaluations.test_sets import TestSet
from runjury_contracts.runs.private import PlannedSuite
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_kit.peers import segment
from runjury_kit.service import Context

_WAIT_SECONDS = 60


async def plan_saved(context: Context, caller: Caller, evaluation: str, request: RunRequest) -> RunPlan:
    target = f"/internal/evaluations/{segment(evaluation)}/plan"
    asked = request.model_copy(update={"rubrics": {}, "baseline": {}})
    return await context.peer("registry").ask(caller, target, RunPlan, asked, wait=_WAIT_SECONDS)


async def plan_suite(context: Context, caller: Caller, body: bytes, **query: object) -> PlannedSuite:
    """`body` is a request with a `suite`. It is passed on as it came, since writing it again would mask its secrets."""
    target = "/internal/suites/plan?" + urlencode({name: value for name, value in query.items() if value})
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
        raise invalid(*(_as_asked(error, methods_field) for error in refusal.problem.errors)) from None


def _secrets(test_set: TestSet) -> Iterator[FieldError]:
    """Only a stored evaluation has a place for them, and calling a service without them would mislead."""
    message = "can only be kept by a saved evaluation, since they are secret"
    for at, method in enumerate(test_set.methods):
        if getattr(method, "headers", None):
            yield FieldError.at(["methods", at, "headers"], message)
    for at, case in enumerate(test_set.cases):
        if getattr(case.method, "headers", None):
            yield FieldError.at(["cases", at, "method", "headers"], message)


def _as_asked(error: FieldError, methods_field: str) -> FieldError:
    location = error.location
    return FieldError.at([methods_field, *location[1:]], error.message) if location[:1] == ["methods"] else error
