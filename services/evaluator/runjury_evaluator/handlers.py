"""Applies the rule checks of each recorded turn, and requests its judgements."""

import asyncio
from collections.abc import Iterator, Sequence

from runjury_contracts.events.events import Event, JudgementRequested, OutcomesRecorded, RecordedOutcomes, TurnRecorded
from runjury_erasure.tombstones import Tombstones
from runjury_evaluator.tables import schema
from runjury_grading.outcomes import grade
from runjury_kit.service import Context


async def on_turns(context: Context, events: Sequence[TurnRecorded]) -> list[Event]:
    alive = await context.db.read(lambda connection: Tombstones(schema).alive(connection, events))
    # Checks are pure computation. Heartbeats, and in one process the turns being timed, need the loop meanwhile.
    return await asyncio.to_thread(lambda: [produced for event in alive for produced in evaluate(event)])


def evaluate(event: TurnRecorded) -> Iterator[Event]:
    """The same turn always gives the same outcomes, so a redelivery is harmless."""
    subject = event.about
    decided, requests = grade(subject, event.data.turn, event.data.checks)
    if outcomes := [*event.data.outcomes, *decided]:
        yield OutcomesRecorded.after(event, "evaluator", RecordedOutcomes(subject=subject, outcomes=outcomes))
    for request in requests:
        yield JudgementRequested.after(event, "evaluator", request)
