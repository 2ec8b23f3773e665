"""Evaluates each recorded turn."""

import asyncio
from collections.abc import Sequence

from runjury_contracts.events.events import Event, TurnRecorded
from runjury_erasure.tombstones import Tombstones
from runjury_evaluator.domain import evaluate
from runjury_evaluator.tables import schema
from runjury_kit.service import Context


async def on_turns(context: Context, events: Sequence[TurnRecorded]) -> list[Event]:
    alive = await context.db.read(lambda connection: Tombstones(schema).alive(connection, events))
    # Checks are pure computation. Heartbeats, and in one process the turns being timed, need the loop meanwhile.
    return await asyncio.to_thread(lambda: [produced for event in alive for produced in evaluate(event)])
