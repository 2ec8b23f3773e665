"""Wires the evaluator."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from runjury_contracts.events.events import Event, TurnRecorded
from runjury_evaluator.domain import evaluate
from runjury_evaluator.tables import schema
from runjury_kit.service import Context, Service
from runjury_kit.tombstones import Tombstones


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    async def on_turns(events: Sequence[TurnRecorded]) -> list[Event]:
        alive = await context.db.read(lambda connection: Tombstones(schema).alive(connection, events))
        # Checks are pure computation. Heartbeats, and in one process the turns being timed, need the loop meanwhile.
        return await asyncio.to_thread(lambda: [produced for event in alive for produced in evaluate(event)])

    yield Service(handlers={TurnRecorded: on_turns})
