"""Wires the judge."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from runjury_contracts.events.events import DeletionOrdered, JudgementRequested, RunFinished
from runjury_judge.erasing import obey
from runjury_judge.judgements import Judgements
from runjury_judge.losses.analyst import analyst_of
from runjury_judge.rubrics import StoredRubrics
from runjury_judging.panel import Panel
from runjury_kit.directory import directory_of
from runjury_kit.service import Context, Service
from runjury_models.process import outbound_of


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    panel = Panel(context, await outbound_of(context), await directory_of(context), StoredRubrics(context.db))
    judgements, analyst = Judgements(context, panel), await analyst_of(context)

    async def on_runs_finished(events: Sequence[RunFinished]) -> None:
        await judgements.on_runs_finished(events)
        await analyst.on_runs_finished(events)

    yield Service(
        handlers={
            JudgementRequested: judgements.on_requests,
            RunFinished: on_runs_finished,
            DeletionOrdered: partial(obey, analyst.means),
        },
        loops=[judgements.worker.run, analyst.worker.run],
    )
