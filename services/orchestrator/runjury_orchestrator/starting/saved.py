"""The runs of a saved evaluation, for a request and for a schedule's tick alike."""

import asyncio
from dataclasses import dataclass

from sqlalchemy import Connection

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import Run, RunPlan, RunRequest
from runjury_kit.service import Context
from runjury_orchestrator.domain.snapshots import Terms, draft_version_of, require_simulators, scripts_of
from runjury_orchestrator.starting.payers import payer_of_plan
from runjury_orchestrator.starting.plans import plan_saved
from runjury_orchestrator.starting.snapshots import snapshot_of
from runjury_orchestrator.store import runs


@dataclass(frozen=True)
class PlannedRuns:
    new: list[runs.NewRun]

    def create(self, connection: Connection, wake: asyncio.Event) -> list[Run]:
        """In the caller's transaction. Raises Refused, before it writes, if the evaluation was deleted meanwhile."""
        for one in {new.measured.evaluation_id: new for new in self.new}.values():
            runs.require_alive(connection, one)
        return [runs.view(runs.create(connection, one, wake)) for one in self.new]


async def plan_runs(
    context: Context, caller: Caller, evaluation: str, request: RunRequest, schedule: str | None = None
) -> PlannedRuns:
    """Stores nothing. Raises Refused, or Unavailable."""
    plan = await plan_saved(context, caller, evaluation, request)
    return PlannedRuns(await runs_of_plan(context, caller, plan, request, schedule))


async def runs_of_plan(
    context: Context, caller: Caller, plan: RunPlan, request: RunRequest, schedule: str | None = None
) -> list[runs.NewRun]:
    """One for each agent."""
    key = await payer_of_plan(context, caller, plan)
    require_simulators(plan, request)
    snapshot = await snapshot_of(context, caller.organization, scripts_of(plan), request, sealed=plan.sealed)
    measured, terms = (
        runs.Measured.of(plan.evaluation),
        Terms(filter=request.filter, draft_version=draft_version_of(plan)),
    )
    return [
        runs.NewRun(caller, key, request, measured, cast, snapshot, terms, schedule=schedule) for cast in plan.casts
    ]
