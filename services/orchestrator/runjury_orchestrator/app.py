"""Wires the orchestrator."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runjury_contracts.events import OutcomesRecorded
from runjury_kit.directory import Directory
from runjury_kit.service import Context, Service
from runjury_models.process import outbound_of
from runjury_orchestrator.outcomes import Outcomes
from runjury_orchestrator.playing import Player


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    worker = Player(context, await outbound_of(context), Directory(context.peer("registry"))).worker
    outcomes = Outcomes(context)
    yield Service(state=worker, handlers={OutcomesRecorded: outcomes.on_recorded}, loops=[worker.run, outcomes.watch])
