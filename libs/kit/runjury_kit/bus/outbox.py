"""Outgoing events, written in the same transaction as the state that they announce."""

import asyncio
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Any, Self

from sqlalchemy import Connection, Row, Table, delete, func, select

from runjury_contracts.events.events import Event
from runjury_kit.database import after_commit
from runjury_kit.database.columns import now
from runjury_kit.database.statements import among, insert_rows

BATCH_RECORDS = 500
BATCH_BYTES = 8 * 1024 * 1024


class Message:
    """An event as it travels. Within a process it is written at most once and read at most once."""

    def __init__(self, topic: str, key: str, content: bytes | Event, origin: str = "") -> None:
        """`origin` says where it was read from, for the dead-letter store."""
        self.topic = topic
        self.key = key
        self.origin = origin
        self._content = content
        self._read: Event | None = None

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(event.destination, event.partition_key, event, event.source)

    @property
    def payload(self) -> bytes:
        return self._content if isinstance(self._content, bytes) else self._content.encoded

    def read(self, event_type: type[Event]) -> Event:
        """Raises ValidationError. Events are frozen, so consumers can share one."""
        if not isinstance(self._content, bytes):
            return self._content
        self._read = self._read or event_type.model_validate_json(self._content, extra="ignore")
        return self._read


def is_full(batch: Collection[Message]) -> bool:
    """Whether more is likely to be waiting behind this batch."""
    return len(batch) >= BATCH_RECORDS or sum(len(message.payload) for message in batch) >= BATCH_BYTES


def within_batch_bytes(rows: Sequence[Row[*tuple[Any, ...]]]) -> list[Row[*tuple[Any, ...]]]:
    """The first rows, up to the one whose `size` fills a batch, so that even a very large row gets its turn."""
    bytes_before = accumulate((row.size for row in rows), initial=0)
    return [row for row, before in zip(rows, bytes_before, strict=False) if before < BATCH_BYTES]


class Outbox:
    def __init__(self, table: Table, *, in_process: bool = False) -> None:
        """If the consumers are `in_process`, recent events are kept in memory, so that none is parsed again."""
        self._table = table
        self._in_process = in_process
        self._kept_bytes = 0
        self._recent: dict[bytes, Event] = {}
        self.filled = asyncio.Event()

    def add(self, connection: Connection, events: Sequence[Event]) -> None:
        moment = now()
        rows = [
            {
                "organization": event.organization,
                "topic": message.topic,
                "key": message.key,
                "size": len(message.payload),
                "created_at": moment,
                "payload": message.payload,
            }
            for event, message in zip(events, map(Message.of, events), strict=True)
        ]
        if rows:
            insert_rows(connection, self._table, rows)
            after_commit(connection, self.filled.set)
            if self._in_process:
                self._keep(events)

    def oldest(self, connection: Connection) -> dict[int, Message]:
        """A batch by row id, which other relays skip until this transaction ends.

        There is no cursor, because PostgreSQL makes ids visible out of order.
        """
        row = self._table.c
        waiting = connection.execute(
            select(row.id, row.size).order_by(row.id).limit(BATCH_RECORDS).with_for_update(skip_locked=True)
        ).all()
        ids = [one.id for one in within_batch_bytes(waiting)]
        if not ids:
            return {}
        query = select(row.id, row.topic, row.key, row.payload).where(among(connection, row.id, ids)).order_by(row.id)
        return {
            id_: Message(topic, key, self._recent.pop(payload, payload), f"{self._table.name} row {id_}")
            for id_, topic, key, payload in connection.execute(query).all()
        }

    def length(self, connection: Connection) -> int:
        """About how many events wait: the span of their ids, which costs the same however long the outbox is."""
        first, last = (select(end(self._table.c.id)).scalar_subquery() for end in (func.min, func.max))
        return connection.scalar(select(last - first + 1)) or 0

    def remove(self, connection: Connection, ids: Sequence[int]) -> None:
        connection.execute(delete(self._table).where(among(connection, self._table.c.id, ids)))

    def _keep(self, events: Sequence[Event]) -> None:
        for event in events:
            self._kept_bytes += len(event.encoded)
            if self._kept_bytes > BATCH_BYTES:
                # Starting afresh now and then also drops those whose transaction was rolled back.
                self._recent = {}
                self._kept_bytes = 0
            self._recent[event.encoded] = event
