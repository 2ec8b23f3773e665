"""Reading, cancelling and deleting runs."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query, Response
from sqlalchemy import ColumnElement, Connection

from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.events.events import Deletion, DeletionOrdered
from runjury_contracts.runs.runs import RECORDED, Report, Run, RunStatus
from runjury_contracts.runs.unsaved import unsaved_id
from runjury_kit.peers import segment
from runjury_kit.service import Context
from runjury_kit.web import audit
from runjury_kit.web.needs import MayReadRun, MayWorkOnRun
from runjury_kit.web.routing import MayManage, MayRead, Paged, TheContext, public_router
from runjury_orchestrator import comparisons, exports, failures, report_parts, tables, transcripts
from runjury_orchestrator.backtests.routes import router as backtests_router
from runjury_orchestrator.hindrances import with_hindrance
from runjury_orchestrator.schedules.routes import router as schedules_router
from runjury_orchestrator.starting.routes import router as starting_router
from runjury_orchestrator.state import TheWorker
from runjury_orchestrator.store import reports, runs

router = public_router("Runs")
routers = [
    starting_router,
    router,
    report_parts.router,
    comparisons.router,
    exports.router,
    backtests_router,
    schedules_router,
    transcripts.router,
    failures.router,
]


@router.get("/runs")
async def list_runs(
    caller: MayReadRun,
    context: TheContext,
    paging: Paged,
    evaluation: str | None = None,
    agent: str | None = None,
    status: Annotated[list[RunStatus] | None, Query()] = None,
    schedule: str | None = None,
    draft: bool | None = None,
    latest: Annotated[bool, Query(description="Of the runs that match, only each agent's newest.")] = False,
    private: Annotated[bool | None, Query(description="By default both kinds, and with `latest` false.")] = None,
) -> Page[Run]:
    """Newest first. `evaluation` may have been renamed since, or be the `name` of runs that have none."""
    if agent and agent != RECORDED:
        caller.require_agent(agent)
    if latest and private is None:
        private = False
    filters: dict[str, Sequence[object]] = {"agent": [agent] if agent else [], "status": status or []}
    if schedule:
        filters["schedule"] = [schedule]
    if draft is not None:
        filters["draft"] = [draft]
    conditions = [] if private is None else [runs.PRIVATE if private else ~runs.PRIVATE]
    if evaluation:
        conditions.append(await _of_evaluation(context, caller, evaluation))
    return await context.db.read(lambda connection: runs.page(connection, caller, filters, paging, latest, conditions))


@router.get("/evaluations/{evaluation}/runs")
async def list_runs_of_evaluation(caller: MayRead, context: TheContext, paging: Paged, evaluation: str) -> Page[Run]:
    """Without the private runs of suites that have an evaluation of this name."""
    return await list_runs(caller, context, paging, evaluation, private=False)


@router.get("/runs/{run}")
async def get_run(caller: MayReadRun, context: TheContext, run: str) -> Run:
    found = runs.view(await context.db.read(lambda connection: runs.seen_by(connection, caller, run)))
    return await with_hindrance(context, caller.organization, found)


@router.get("/runs/{run}/report", response_model=Report)
async def get_report(caller: MayReadRun, context: TheContext, run: str) -> Response:
    written = await context.db.read(lambda connection: reports.load_json(connection, caller, run))
    return Response(written, media_type="application/json")


@router.post("/runs/{run}/cancel")
async def cancel_run(caller: MayWorkOnRun, context: TheContext, worker: TheWorker, run: str) -> Run:
    """It stops at the next step. A run that has already finished is left as it is."""

    def cancel(connection: Connection) -> Run:
        runs.seen_by(connection, caller, run)
        runs.finish(connection, context.outbox, caller.organization, run, "cancelled")
        return runs.view(runs.seen_by(connection, caller, run))

    cancelled = await context.db.write(cancel)
    worker.abandon(run)
    return cancelled


@router.delete("/runs/{run}", status_code=204)
async def delete_run(caller: MayManage, context: TheContext, worker: TheWorker, run: str) -> None:
    """Stops and erases it, and within moments its turns in every service. This cannot be undone."""
    order = DeletionOrdered(source="orchestrator", organization=caller.organization, data=Deletion(kind="run", id=run))

    def delete(connection: Connection) -> None:
        audit.note(draft=runs.seen_by(connection, caller, run).draft)
        tables.schema.erase(connection, caller.organization, order.data)
        context.outbox.add(connection, [order])

    await context.db.write(delete)
    worker.abandon(run)


async def _of_evaluation(context: Context, caller: Caller, name: str) -> ColumnElement[bool]:
    """Private runs from before an evaluation was published are filed under its name, as unsaved ones are."""
    unsaved = unsaved_id(caller.organization, name)
    filed_under = tables.runs.c.evaluation_id
    target = f"/internal/evaluations/{segment(name)}"
    try:
        published = await context.peer("registry").ask(caller, target, EvaluationSummary)
    except Refused:
        if await context.db.read(lambda connection: runs.exist(connection, caller, unsaved)):
            return filed_under == unsaved
        raise
    return (filed_under == published.id) | ((filed_under == unsaved) & runs.PRIVATE)
