"""Orders every service to let go of what is past an organization's retention period."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection, select

from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.columns import now
from runjury_kit.loops import repeat
from runjury_kit.service import Context
from runjury_registry.organizations.tables import organizations
from runjury_registry.tables import schema

STEP = timedelta(hours=1)
"""An order is given when the period's start has moved this far, as it does at once when the period is changed."""
LOOK_SECONDS = 30


async def keep_retention(context: Context) -> None:
    # Most of `runjury run` is over by then.
    await asyncio.sleep(LOOK_SECONDS)
    await repeat(partial(order_expiries, context), LOOK_SECONDS)


async def order_expiries(context: Context, clock: Callable[[], datetime] = now) -> None:
    """Give the orders that are due. The registry's own tombstone records the last, so that no replica repeats one."""

    def order(connection: Connection) -> None:
        Tombstones(schema).exclude_others(connection)
        orders = _due(connection, clock())
        for one in orders:
            Tombstones(schema).bury(connection, one.organization, one.data)
        context.outbox.add(connection, orders)

    if await context.db.read(lambda connection: _due(connection, clock())):
        await context.db.write(order)
        # For what the last orders took, and for an erasure whose own try met a long reader.
        await context.db.scrub()


def _due(connection: Connection, moment: datetime) -> list[DeletionOrdered]:
    starts = {
        (organization, "retention", ""): moment - timedelta(days=settings.retention_days)
        for organization, settings in connection.execute(select(organizations.c.organization, organizations.c.settings))
    }
    ordered = Tombstones(schema).dates(connection, starts)
    return [
        DeletionOrdered(source="registry", organization=mark[0], data=Deletion(kind="retention", id="", before=start))
        for mark, start in starts.items()
        if mark not in ordered or abs(start - ordered[mark]) >= STEP
    ]
