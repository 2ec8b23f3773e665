from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from runjury_contracts.events.events import DeletionOrdered, JudgementRequested, RunFinished
from runjury_directory.client import directory_of
from runjury_judge.analyses.handlers import analyse_if_due, on_deletions
from runjury_judge.analyses.jobs import AnalysisJobs
from runjury_judge.judgements.handlers import drop_stopped_run, on_requests
from runjury_judge.judgements.jobs import JudgementJobs
from runjury_judge.rubrics.service import StoredRubrics
from runjury_judging.panel import Panel
from runjury_kit.service import Context, Service
from runjury_models.process import outbound_of


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    outbound = await outbound_of(context)
    directory = await directory_of(context)
    judgements = JudgementJobs(context, Panel(context, outbound, directory, StoredRubrics(context.db)))
    analyses = AnalysisJobs(context, outbound, directory)

    async def on_runs_finished(events: Sequence[RunFinished]) -> None:
        # Stopped runs go first: an analysis may have to wait for another service.
        for event in events:
            if event.data.status != "completed":
                await drop_stopped_run(context, judgements.worker, event)
        for event in events:
            if event.data.status == "completed":
                await analyse_if_due(analyses, event)

    yield Service(
        state=analyses,
        handlers={
            JudgementRequested: partial(on_requests, context, judgements.worker),
            RunFinished: on_runs_finished,
            DeletionOrdered: partial(on_deletions, analyses),
        },
        loops=[judgements.worker.run, analyses.worker.run],
    )
