"""Starts the analyses that nobody asked for, and moves on those whose failures were erased."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, delete, select

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import DeletionOrdered, RunFinished
from runjury_contracts.runs.analyses import AnalysisRequest
from runjury_contracts.runs.runs import UNFINISHED
from runjury_judge.analyses import store
from runjury_judge.analyses.jobs import AnalysisJobs
from runjury_judge.analyses.tables import analyses, analyses_due


async def analyse_if_due(jobs: AnalysisJobs, event: RunFinished) -> None:
    run = event.data.id
    due = select(analyses_due.c.run_id).filter_by(run_id=run)
    if not await jobs.context.db.read(lambda connection: connection.scalar(due)):
        return
    from runjury_judge.analyses.plans import plan_analysis

    def start(connection: Connection) -> None:
        # A run is due only once, so an event that comes again does not bring back an analysis that was deleted.
        if connection.execute(delete(analyses_due).filter_by(run_id=run)).rowcount:
            store.start(connection, event.organization, plan, jobs.worker.wake, may_download=False, reuse_if=bool)

    # The run may have been deleted since.
    with suppress(Refused):
        nobody = Caller(organization=event.organization, key="", scopes=[])
        plan = await plan_analysis(jobs.context, nobody, AnalysisRequest(run=run))
        await jobs.context.db.write(start)


async def on_deletions(jobs: AnalysisJobs, orders: Sequence[DeletionOrdered]) -> None:
    theirs = analyses.c.organization.in_({order.organization for order in orders})
    unfinished = select(analyses.c.id).where(theirs, analyses.c.status.in_(UNFINISHED))
    for analysis in await jobs.context.db.read(lambda connection: connection.scalars(unfinished).all()):
        await jobs.context.db.write(partial(store.skip_erased, analysis=analysis, wake=jobs.worker.wake))
