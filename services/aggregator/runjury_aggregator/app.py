"""Wires the aggregator."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runjury_aggregator import store
from runjury_contracts.events import OutcomesRecorded, TurnRecorded
from runjury_kit.service import Context, Service


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    yield Service(
        handlers={
            TurnRecorded: lambda events: context.db.write(lambda connection: store.add_turns(connection, events)),
            OutcomesRecorded: lambda events: context.db.write(
                lambda connection: store.add_outcomes(connection, events)
            ),
        }
    )
