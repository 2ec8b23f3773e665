"""The key that a run counts against. A key acts as itself, and a person has none."""

from contextlib import suppress

from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.runs import RunPlan
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_kit.directory import directory_of
from runjury_kit.service import Context
from runjury_orchestrator.store.runs import RunRow


async def payer_of_plan(context: Context, caller: Caller, plan: RunPlan) -> str:
    if caller.person is None:
        return caller.key
    if not plan.evaluation.run_as:
        needed = f"A person has no key, so set it on the evaluation {plan.evaluation.identifier!r} to the id of one"
        raise invalid_field("run_as", f"is not set. {needed}")
    agents = (cast.agent.identifier for cast in plan.casts)
    return await (await directory_of(context)).payer(caller, plan.evaluation.run_as, *agents, field=("run_as",))


async def usual_payer(context: Context, caller: Caller, run: RunRow) -> str:
    """For further work on a run that names no key: for a person its evaluation's `run_as`, or else the run's key."""
    if caller.person and not is_unsaved(run.evaluation_id):
        with suppress(Refused):
            target = f"/internal/evaluations/{run.evaluation_id}"
            if run_as := (await context.peer("registry").ask(caller, target, EvaluationSummary)).run_as:
                return run_as
    return caller.key or str(run.key)
