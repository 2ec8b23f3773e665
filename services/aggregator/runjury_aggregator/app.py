"""Wires the aggregator."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import partial

from runjury_aggregator.erasing import on_deletions
from runjury_aggregator.exporter import Exporter
from runjury_aggregator.handlers import Handlers
from runjury_contracts.events.events import DeletionOrdered, OutcomesRecorded, TurnRecorded, UsageRecorded
from runjury_kit.directory import directory_of
from runjury_kit.service import Context, Service
from runjury_kit.transport import HttpTransport


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    async with AsyncExitStack() as stack:
        exporter = None
        if endpoint := context.settings.outcomes_otlp_endpoint:
            collector = await stack.enter_async_context(aclosing(HttpTransport(endpoint, timeout_seconds=10)))
            exporter = Exporter(context, collector)
        directory = await directory_of(context)
        handlers = Handlers(context, directory, exporter)
        yield Service(
            state=directory,
            handlers={
                TurnRecorded: handlers.on_turns,
                OutcomesRecorded: handlers.on_outcomes,
                UsageRecorded: handlers.on_usage,
                DeletionOrdered: partial(on_deletions, context.db),
            },
            loops=[exporter.worker.run] if exporter else [],
        )
