"""How every service carries out an order to delete, in its tables, its outbox and its dead letters."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, Row, Table, delete, select

from runjury_base.ids import digest
from runjury_billing.charges import bill_instead_of
from runjury_contracts.events.events import TURN_EVENTS, DeletionCarriedOut, DeletionOrdered, Event, TurnRecorded
from runjury_contracts.turns.erasures import Deletion, Progress
from runjury_erasure.schema import ErasableSchema
from runjury_erasure.tombstones import Tombstones
from runjury_kit.bus.consumer import Consumer, Publish
from runjury_kit.database import Database
from runjury_kit.database.columns import now
from runjury_kit.database.schema import Schema
from runjury_kit.database.statements import chunks, inserted
from runjury_kit.database.sweeps import sweep
from runjury_kit.service import Context, Handler, Service

MOST_BATCHES = 200
"""How many batches one order takes from a table. The rest is ordered again, so that other orders get their turn."""
_READ_AT_ONCE = 50
_VoidRows = dict[Any, Event | None]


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

    async def obey(self, orders: Sequence[DeletionOrdered]) -> None:
        for order in orders:
            # A second time, it would also take what a user who came back has left in tables without dates.
            if order.data.erasure is None or not await self._db.read(partial(self._is_done, order=order)):
                await self._carry_out(order)

    async def _carry_out(self, order: DeletionOrdered) -> None:
        further: Sequence[Event] = [DeletionOrdered.after(order, self._schema.service, order.data)]
        if await erase(self._db, self._schema, order.organization, order.data):
            further = (await self._own([order]) if self._own else None) or []
            await self._erase_stored_events(order)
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

    async def _erase_stored_events(self, order: DeletionOrdered) -> None:
        """Delete the dead letters and the outbox's events that the order voids. Call it once the tombstone is in."""
        letter = self._schema.dead_letters.c
        waiting = self._schema.outbox.c
        # A record that could not be read has no organization. An order that failed has yet to be carried out.
        letters = letter.organization.in_([order.organization, ""]) & (letter.topic != DeletionOrdered.topic)
        await self._erase_events(order, self._schema.dead_letters, letters)
        # A deleted run's turns are left to go, and be voided where they arrive.
        if order.data.before:
            topics = [kind.topic.format(organization=order.organization) for kind in TURN_EVENTS]
            turns = (waiting.organization == order.organization) & waiting.topic.in_(topics)
            await self._erase_events(order, self._schema.outbox, turns)

    async def _erase_events(self, order: DeletionOrdered, table: Table, among: ColumnElement[bool]) -> None:
        if order.data.kind == "retention":
            among &= table.c.created_at <= order.data.before
        candidates = await self._db.read(lambda connection: connection.scalars(select(table.c.id).where(among)).all())
        for some in chunks(candidates, _READ_AT_ONCE):
            if void := await self._db.read(partial(self._void, order=order, table=table, ids=some)):
                await self._db.write(partial(self._remove, table=table, void=void))

    def _void(self, connection: Connection, order: DeletionOrdered, table: Table, ids: list[Any]) -> _VoidRows:
        rows = connection.execute(select(table).where(table.c.id.in_(ids))).all()
        read = {row.id: event for row in rows if (event := _turn_event(row))}
        alive = {event.id for event in Tombstones(self._schema).alive(connection, list(read.values()))}
        void: _VoidRows = {row_id: event for row_id, event in read.items() if event.id not in alive}
        others = [row for row in rows if row.id not in read]
        return void | {row.id: None for row in others if _mentions(row, order.organization, order.data)}

    def _remove(self, connection: Connection, table: Table, void: _VoidRows) -> None:
        """Delete the rows, and bill the turns among them: one that is erased on its way was paid for all the same."""
        removed = connection.scalars(delete(table).where(table.c.id.in_(void)).returning(table.c.id)).all()
        turns = (event for event in map(void.get, removed) if isinstance(event, TurnRecorded))
        self._outbox.add(connection, [bill_instead_of(turn) for turn in turns])


def _receipt(order: DeletionOrdered) -> tuple[str, str, str]:
    return order.organization, "order", order.id


def _turn_event(row: Row[Any]) -> Event | None:
    for kind in TURN_EVENTS:
        if row.topic == kind.topic.format(organization=row.organization):
            try:
                return kind.model_validate_json(row.payload, extra="ignore")
            except ValidationError:
                break
    return None


def _mentions(row: Row[Any], organization: str, deletion: Deletion) -> bool:
    """Where a record is no turn's, or is unreadable, the only sign that it belongs to something is that it names it."""
    if deletion.kind in ("run", "evaluation"):
        return deletion.id.encode() in row.payload
    if not (row.organization or _quotes(row.payload, organization)):
        return False
    if deletion.kind == "retention":
        return not row.organization
    # Callers choose these ids, so one may well equal some other value.
    fields = ("user", "on_behalf_of") if deletion.kind == "user" else ("thread",)
    named = [*((field, deletion.id) for field in fields), *(("thread", thread) for thread in deletion.threads)]
    return any(_quotes(row.payload, value, field) for field, value in named)


def _quotes(payload: bytes, value: str, field: str | None = None) -> bool:
    keys = [f'"{field}":', f'"{field}": '] if field else [""]
    spellings = {json.dumps(value, ensure_ascii=escaped) for escaped in (False, True)}
    return any((key + spelling).encode() in payload for key in keys for spelling in spellings)
