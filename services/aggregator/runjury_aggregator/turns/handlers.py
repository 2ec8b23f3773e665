"""Erases turns. They go after every other row, because they alone say which threads a user took part in."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from sqlalchemy import select

from runjury_aggregator.feedback.linking import erase_waiting_comments
from runjury_aggregator.labels.store import retire_labels
from runjury_aggregator.labels.tables import examples
from runjury_aggregator.search.index import purge
from runjury_aggregator.turns.tables import failures, turns
from runjury_contracts.events.events import DeletionOrdered
from runjury_erasure.schema import erased_by
from runjury_kit.database import Database
from runjury_kit.database.statements import chunks
from runjury_kit.database.sweeps import sweep

THREADS_IN_AN_ORDER = 500


async def on_deletions(db: Database, orders: Sequence[DeletionOrdered]) -> list[DeletionOrdered]:
    further = []
    for order in orders:
        if order.data.kind in ("user", "thread") and order.data.before:
            await db.write(partial(erase_waiting_comments, organization=order.organization, before=order.data.before))
        if order.data.kind == "retention" and order.data.before:
            await _expire_labels(db, order.organization, order.data.before)
        elif order.data.kind == "user" and not order.data.threads:
            further += await _orders_with_threads(db, order)
        else:
            for condition in erased_by(turns, order.organization, order.data):
                await sweep(db, failures, failures.c.turn_id.in_(select(turns.c.id).where(condition)))
                await sweep(db, turns, condition)
    await purge(db)
    return further


async def _expire_labels(db: Database, organization: str, before: datetime) -> None:
    while await db.write(lambda connection: retire_labels(connection, organization, before)):
        pass
    await sweep(db, examples, (examples.c.organization == organization) & (examples.c.happened_at <= before))


async def _orders_with_threads(db: Database, order: DeletionOrdered) -> list[DeletionOrdered]:
    """The order again, now naming the user's threads. Their turns must stay until it is safely published."""
    [theirs] = erased_by(turns, order.organization, order.data)
    # Made distinct here: to spare itself that, SQLite would walk the index of all threads.
    threads = await db.read(lambda connection: set(connection.scalars(select(turns.c.thread).where(theirs))))
    return [
        DeletionOrdered.after(order, "aggregator", order.data.model_copy(update={"threads": some}))
        for some in chunks(sorted(threads), THREADS_IN_AN_ORDER)
    ]
