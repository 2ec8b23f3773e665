"""Wires the orchestrator."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from runjury_contracts.events.events import DeletionOrdered, Event, OutcomesRecorded
from runjury_kit.directory import directory_of
from runjury_kit.loops import Loop
from runjury_kit.service import Context, Handler, Service
from runjury_models.process import outbound_of
from runjury_orchestrator.backtests.backtester import Backtester
from runjury_orchestrator.erasing.orders import obey
from runjury_orchestrator.outcomes import Outcomes
from runjury_orchestrator.playing.player import Player
from runjury_orchestrator.schedules.firing import keep_schedules
from runjury_orchestrator.state import State
from runjury_orchestrator.store import copies


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    outbound, directory = await outbound_of(context), await directory_of(context)
    directory.find_copy = partial(copies.for_playing, context)
    state = State(Player(context, outbound, directory).worker, Backtester(context, outbound, directory))
    outcomes = Outcomes(context, state.player.wake)
    loops: list[Loop] = [
        state.player.run,
        state.backtester.worker.run,
        outcomes.watch,
        partial(keep_schedules, context, directory, state),
    ]
    handlers: dict[type[Event], Handler] = {
        OutcomesRecorded: outcomes.on_recorded,
        DeletionOrdered: partial(obey, context),
    }
    yield Service(state=state, handlers=handlers, loops=loops)
