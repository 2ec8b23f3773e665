"""How every service carries out an order to delete, in its tables, its outbox and its dead letters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from runjury_base.ids import digest
from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import DeletionCarriedOut, DeletionOrdered
from runjury_contracts.turns.erasures import Deletion, Progress
from runjury_erasure.schema import ErasableSchema
from runjury_erasure.stored_events import StoredEvents
from runjury_erasure.tombstones import Tombstones
from runjury_kit.bus.consumer import Consumer, Publish
from runjury_kit.database import Database
from runjury_kit.database.columns import now
from runjury_kit.database.schema import Schema
from runjury_kit.database.statements import inserted
from runjury_kit.database.sweeps import sweep
from runjury_kit.service import SERVICES, Context, Handler, Service

MOST_BATCHES = 200
"""How many batches one order takes from a table. The rest is ordered again, so that other orders get their turn."""
_FOLLOWERS = set(SERVICES) - {"registry"}
"""The registry sets the retention period. These only order the rest of what they could not take at once."""


class ErasingConsumer(Consumer):
    """Every service's consumer. It obeys deletion orders, and keeps no dead letter that a deletion has voided."""

    def __init__(self, schema: Schema, context: Context, service: Service, publish: Publish) -> None:
        assert isinstance(schema, ErasableSchema), f"The {schema.service}'s schema must be an ErasableSchema."
        self._tombstones = Tombstones(schema)
        eraser = Eraser(schema, context, service.handlers.get(DeletionOrdered))
        handlers = dict(service.handlers)
        handlers[DeletionOrdered] = eraser.obey
        super().__init__(schema, context, replace(service, handlers=handlers), publish)

    def may_keep(self, connection: Connection, event: Event) -> bool:
        return bool(self._tombstones.alive(connection, [event]))


async def erase(db: Database, schema: ErasableSchema, organization: str, deletion: Deletion) -> bool:
    """Leave the tombstone, delete the rows that their columns name, and say whether none are left."""
    # A transaction of its own, because it holds up every consumer.
    await db.write(lambda connection: Tombstones(schema).bury(connection, organization, deletion))
    if deletion.kind in ("run", "evaluation"):
        await db.write(lambda connection: schema.erase(connection, organization, deletion))
        return True
    if deletion.kind == "retention" and (before := deletion.before):
        newest = await db.read(lambda connection: schema.newest_expiring(connection, organization, deletion))
        await db.write(lambda connection: Tombstones(schema).expire(connection, organization, before, newest))
        if newest is None:
            return True
        # A later row that has come meanwhile is not void, and would count again if it were taken and delivered again.
        deletion = deletion.model_copy(update={"before": newest})
    return all([await sweep(db, *rows, MOST_BATCHES) for rows in schema.rows_to_erase(organization, deletion)])


class Eraser:
    """Carries out one service's part of each order, and reports it.

    `own` is the service's handler for what no column finds. It may return further orders.
    """

    def __init__(self, schema: ErasableSchema, context: Context, own: Handler | None) -> None:
        self._schema = schema
        self._db = context.db
        self._outbox = context.outbox
        self._own = own
        self._stored_events = StoredEvents(context.db, schema, context.outbox)

    async def obey(self, orders: Sequence[DeletionOrdered]) -> None:
        setting = (order for order in orders if order.data.kind == "retention" and order.source not in _FOLLOWERS)
        periods = {order.organization: order for order in setting}
        for order in orders:
            if order.data.kind == "retention" and not await self._is_present(order, periods):
                continue
            # A second time, it would also take what a user who came back has left in tables without dates.
            if order.data.erasure is None or not await self._db.read(partial(self._is_done, order=order)):
                await self._carry_out(order)

    async def _is_present(self, order: DeletionOrdered, periods: Mapping[str, DeletionOrdered]) -> bool:
        """Whether it is of the present retention period. A former one may be shorter, and take what was just kept."""
        if order.source not in _FOLLOWERS:
            return order is periods[order.organization]
        mark = order.organization, "retention", ""
        starts = await self._db.read(lambda connection: Tombstones(self._schema).dates(connection, {mark}))
        return starts.get(mark) == order.data.before

    async def _carry_out(self, order: DeletionOrdered) -> None:
        further: Sequence[Event] = [DeletionOrdered.after(order, self._schema.service, order.data)]
        if await erase(self._db, self._schema, order.organization, order.data):
            further = (await self._own([order]) if self._own else None) or []
            await self._stored_events.erase(order)
        if further or order.data.erasure:
            await self._db.write(partial(self._report, order=order, further=further))

    def _is_done(self, connection: Connection, order: DeletionOrdered) -> bool:
        return bool(Tombstones(self._schema).buried(connection, {_receipt(order)}))

    def _report(self, connection: Connection, order: DeletionOrdered, further: Sequence[Event]) -> None:
        if erasure := order.data.erasure:
            receipt = {"organization": order.organization, "digest": digest(*_receipt(order)), "created_at": now()}
            if not inserted(connection, self._schema.tombstones, [receipt]):
                return
            service = self._schema.service
            parts = [one.id for one in further if isinstance(one, DeletionOrdered) and one.data.erasure == erasure]
            progress = Progress(erasure=erasure, order=order.id, service=service, further=parts)
            further = [*further, DeletionCarriedOut.after(order, service, progress)]
        self._outbox.add(connection, further)


def _receipt(order: DeletionOrdered) -> tuple[str, str, str]:
    return order.organization, "order", order.id
