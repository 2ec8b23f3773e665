"""What has been deleted, remembered by hash, so that a late event cannot bring it back."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import Connection, select

from runjury_contracts.events import Deletion, Event
from runjury_contracts.ids import digest
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks, insert_new, lock
from runjury_kit.schema import Schema

SomeEvent = TypeVar("SomeEvent", bound=Event)


class Tombstones:
    """Burying waits for the transactions that have checked but not yet committed.

    So once a tombstone is in, everything it voids is either visible to the erasure that follows or never written.
    """

    def __init__(self, schema: Schema) -> None:
        self._table = schema.tombstones

    def bury(self, connection: Connection, organization: str, deletion: Deletion) -> None:
        lock(connection, self._table.name)
        mark = digest(organization, deletion.kind, deletion.id)
        insert_new(connection, self._table, [{"organization": organization, "digest": mark, "created_at": now()}])

    def alive(self, connection: Connection, events: Sequence[SomeEvent]) -> list[SomeEvent]:
        """The events that no deletion has voided. Call it in the transaction that stores them."""
        marks = [[(event.organization, *mark) for mark in event.marks] for event in events]
        buried = self.buried(connection, {mark for some in marks for mark in some})
        return [event for event, some in zip(events, marks, strict=True) if buried.isdisjoint(some)]

    def buried(self, connection: Connection, marks: set[tuple[str, str, str]]) -> set[tuple[str, str, str]]:
        """Those of the marks, each an organization, a kind and an id, that were deleted."""
        if not marks:
            return set()
        lock(connection, self._table.name, shared=True)
        by_digest = {digest(*mark): mark for mark in marks}
        column = self._table.c.digest
        return {
            by_digest[found]
            for some in chunks(by_digest)
            for found in connection.scalars(select(column).where(column.in_(some)))
        }
