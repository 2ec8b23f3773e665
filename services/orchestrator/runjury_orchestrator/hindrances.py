"""Says why a run waits. Every replica works on every run, so the one that is asked knows as much as any."""

from typing import TypeVar

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.runs.runs import Run, RunDelay
from runjury_kit.service import Context
from runjury_models.process import outbound_of

Shown = TypeVar("Shown", bound=Run)

_JUDGE_SECONDS = 0.5


async def with_hindrance(context: Context, organization: str, run: Shown) -> Shown:
    if run.status != "running":
        return run
    return run.model_copy(update={"waiting": await _hindrance_of(context, organization, run.id)})


async def _hindrance_of(context: Context, organization: str, run_id: str) -> str | None:
    own = (await outbound_of(context)).throttle.hindrance_of(run_id)
    if own or context.embedded:
        return own
    target = f"/internal/runs/{run_id}/hindrance"
    try:
        return (await context.peer("judge").ask(organization, target, RunDelay, wait=_JUDGE_SECONDS)).reason
    except (Refused, Unavailable):
        return None
