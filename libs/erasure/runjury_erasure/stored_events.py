"""Erasing from the two tables that hold whole events: the outbox and the dead letters."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, Row, Table, delete, select

from runjury_billing.bills import bill_instead_of
from runjury_contracts.events.events import TURN_EVENTS, DeletionOrdered, Event, TurnRecorded
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.schema import ErasableSchema
from runjury_erasure.tombstones import Tombstones
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database import Database
from runjury_kit.database.statements import chunks

_READ_AT_ONCE = 50


@dataclass(frozen=True)
class StoredEvents:
    db: Database
    schema: ErasableSchema
    outbox: Outbox
    organization: str
    deletion: Deletion

    async def erase(self) -> None:
        """Call it once the tombstone is in."""
        letter, waiting = self.schema.dead_letters.c, self.schema.outbox.c
        # A record that could not be read has no organization. An order that failed has yet to be carried out.
        letters = letter.organization.in_([self.organization, ""]) & (letter.topic != DeletionOrdered.topic)
        await self._erase(self.schema.dead_letters, letters)
        # A deleted run's turns are left to go, and be voided where they arrive.
        if self.deletion.before:
            topics = [kind.topic.format(organization=self.organization) for kind in TURN_EVENTS]
            await self._erase(
                self.schema.outbox, (waiting.organization == self.organization) & waiting.topic.in_(topics)
            )

    async def _erase(self, table: Table, among: ColumnElement[bool]) -> None:
        if self.deletion.kind == "retention":
            among &= table.c.created_at <= self.deletion.before
        candidates = await self.db.read(lambda connection: connection.scalars(select(table.c.id).where(among)).all())
        for some in chunks(candidates, _READ_AT_ONCE):
            if void := await self.db.read(partial(self._void, table=table, ids=some)):
                await self.db.write(partial(self._remove, table=table, void=void))

    def _void(self, connection: Connection, table: Table, ids: list[Any]) -> dict[Any, Event | None]:
        rows = connection.execute(select(table).where(table.c.id.in_(ids))).all()
        read = {row.id: event for row in rows if (event := _turn_event(row))}
        alive = {event.id for event in Tombstones(self.schema).alive(connection, list(read.values()))}
        return {
            row.id: read.get(row.id)
            for row in rows
            if (read[row.id].id not in alive if row.id in read else _mentions(row, self.organization, self.deletion))
        }

    def _remove(self, connection: Connection, table: Table, void: dict[Any, Event | None]) -> None:
        """A turn that is erased on its way was paid for all the same."""
        removed = connection.scalars(delete(table).where(table.c.id.in_(void)).returning(table.c.id)).all()
        turns = (event for event in map(void.get, removed) if isinstance(event, TurnRecorded))
        self.outbox.add(connection, [bill_instead_of(turn) for turn in turns])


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
