"""Starts the analyses that nobody asked for, and moves on those whose failures were erased."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import DeletionOrdered, RunFinished
from runjury_contracts.runs.analyses import AnalysisRequest
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.failures import AnalysisPlan
from runjury_judge.analyses.resources import AnalysisResources


async def analyse_due_runs(resources: AnalysisResources, events: Sequence[RunFinished]) -> None:
    db = resources.context.db

    def start(connection: Connection, event: RunFinished, plan: AnalysisPlan) -> None:
        if store.take_due(connection, event.data.id):
            store.start(connection, event.organization, plan, resources.wake, may_download=False, reuse_if=bool)

    for event in (event for event in events if event.data.status == "completed"):
        if await db.read(partial(store.is_due, run=event.data.id)):
            from runjury_judge.analyses.plans import plan_analysis

            # The run may have been deleted since.
            with suppress(Refused):
                nobody = Caller(organization=event.organization, key="", scopes=[])
                plan = await plan_analysis(resources, nobody, AnalysisRequest(run=event.data.id))
                await db.write(partial(start, event=event, plan=plan))


async def on_deletions(resources: AnalysisResources, orders: Sequence[DeletionOrdered]) -> None:
    db = resources.context.db
    for order in orders:
        for analysis in await db.read(partial(store.unfinished, organization=order.organization)):
            await db.write(partial(store.skip_erased, analysis=analysis, wake=resources.wake))
