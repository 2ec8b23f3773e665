"""The registry's handlers for deletions, and for the reports on them."""

from collections.abc import Sequence

from runjury_contracts.events.events import DeletionCarriedOut, DeletionOrdered
from runjury_registry.drafts import provenance
from runjury_registry.erasures import service
from runjury_registry.tenant import Registry


async def on_deletions(registry: Registry, orders: Sequence[DeletionOrdered]) -> None:
    for order in orders:
        if order.data.kind in ("thread", "user"):
            await registry.change(order.organization, provenance.erase, order.data)


async def on_carried_out(registry: Registry, reports: Sequence[DeletionCarriedOut]) -> None:
    for report in reports:
        if await registry.change(report.organization, service.advance, report.data):
            await registry.context.db.scrub()
