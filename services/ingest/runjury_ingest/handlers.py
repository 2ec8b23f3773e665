"""Erases a thread or a user from rejected events and waiting spans, which a column alone cannot do."""

from collections.abc import Sequence
from functools import partial

from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.tombstones import Tombstones
from runjury_ingest.domain import ANYBODY
from runjury_ingest.rejected.store import delete_named, other_threads, strip_nameless
from runjury_ingest.tables import schema
from runjury_ingest.traces.store import erase_traces
from runjury_kit.database import Database
from runjury_kit.database.statements import chunks

THREADS_IN_AN_ORDER = 500


async def on_deletions(db: Database, orders: Sequence[DeletionOrdered]) -> list[DeletionOrdered]:
    """Returns orders for threads of a user that no other service knows to be theirs."""
    further = []
    for order in orders:
        if order.data.kind in ("thread", "user"):
            for threads in chunks(await _erase(db, order.organization, order.data), THREADS_IN_AN_ORDER):
                # It names no real user, or it could overtake this order and take the turns that tell their threads.
                deletion = order.data.model_copy(update={"id": order.id, "threads": threads})
                further.append(DeletionOrdered.after(order, "ingest", deletion))
    return further


async def _erase(db: Database, organization: str, deletion: Deletion) -> list[str]:
    steps = [delete_named, erase_traces]
    if not deletion.of_a_run:
        anybody = Deletion(kind=deletion.kind, id=ANYBODY, before=deletion.before)
        await db.write(partial(Tombstones(schema).bury, organization=organization, deletion=anybody))
        steps.append(strip_nameless)
    threads = await db.read(partial(other_threads, organization=organization, deletion=deletion))
    for step in steps:
        while await db.write(partial(step, organization=organization, deletion=deletion)):
            pass
    return threads
