from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import partial

from runjury_aggregator.exports.jobs import Exporter
from runjury_aggregator.handlers import StreamHandlers
from runjury_aggregator.turns.erased_counts import count_and_erase
from runjury_contracts.events.events import (
    DeletionOrdered,
    OutcomesRecorded,
    TurnRecordedV1,
    TurnWithdrawn,
    UsageRecorded,
)
from runjury_contracts.events.recorded import TurnGraded
from runjury_directory.client import directory_of
from runjury_kit.service import Context, Service
from runjury_kit.transport import HttpTransport


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    async with AsyncExitStack() as stack:
        exporter = None
        if endpoint := context.settings.outcomes_otlp_endpoint:
            collector = await stack.enter_async_context(aclosing(HttpTransport(endpoint, timeout_seconds=10)))
            exporter = Exporter(context, collector)
        stream = StreamHandlers(context, await directory_of(context), exporter)
        yield Service(
            handlers={
                TurnGraded: stream.on_turns,
                TurnRecordedV1: stream.on_turns_v1,
                TurnWithdrawn: stream.on_withdrawals,
                OutcomesRecorded: stream.on_outcomes,
                UsageRecorded: stream.on_usage,
                DeletionOrdered: partial(count_and_erase, context),
            },
            loops=[exporter.worker.run] if exporter else [],
        )
