"""What has been deleted, remembered by hash, so that a late event cannot bring it back."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, delete, select, true, update

from runjury_base.ids import digest
from runjury_contracts.events.envelope import Event, TurnEvent
from runjury_contracts.turns.erasures import Deletion, Mark
from runjury_contracts.turns.outcomes import Subject
from runjury_erasure.schema import DATED, ErasableSchema
from runjury_kit.database.columns import now
from runjury_kit.database.statements import among, insert_new, lock

SomeEvent = TypeVar("SomeEvent", bound=Event)
Item = TypeVar("Item")
_OwnedMark = tuple[str, str, str]
"""An organization, a kind and an id."""
_ERASURE_KINDS = ("thread", "user", "userless")
_RETENTION_KINDS = ("retention", "expired")
_MANY_MARKS = 100


class Tombstones:
    """A service's tombstones. Adding one waits for the transactions that have checked but not yet committed.

    So once a tombstone is in, everything it voids is either visible to the erasure that follows or never written.
    That of a run or an evaluation voids all its data. The others are dated, and void what happened up to then.
    """

    def __init__(self, schema: ErasableSchema) -> None:
        self._table = schema.tombstones

    def bury(self, connection: Connection, organization: str, deletion: Deletion) -> None:
        self.exclude_others(connection)
        moment = deletion.before or now()
        stone = self._table.c
        # The start of the retention period also moves back, when the period is lengthened.
        movable = true() if deletion.kind == "retention" else stone.created_at < moment
        self._set(connection, organization, deletion.marks, moment, movable)

    def expire(self, connection: Connection, organization: str, before: datetime, newest: datetime | None) -> None:
        """Void for good all up to the `newest` row that retention takes, and drop the tombstones that it has passed."""
        stone = self._table.c
        own = _retention_names(organization)
        passed = stone.organization == organization, stone.digest.startswith(DATED), stone.digest.not_in(own)
        self.exclude_others(connection)
        dropping = delete(self._table).where(*passed, stone.created_at <= before).returning(stone.created_at)
        if moment := max(filter(None, [newest, *connection.scalars(dropping)]), default=None):
            self._set(connection, organization, [("expired", "")], moment, stone.created_at < moment)

    def exclude_others(self, connection: Connection) -> None:
        """Until this transaction ends, no other buries or checks anything."""
        lock(connection, self._table.name)

    def alive(self, connection: Connection, events: Sequence[SomeEvent]) -> list[SomeEvent]:
        """The events that no deletion has voided. Call it in the transaction that stores them."""
        return self.surviving(
            connection, events, lambda event: (event.organization, event.marks, event.happened), _was_published_after
        )

    def sort_out(self, connection: Connection, events: Sequence[SomeEvent]) -> tuple[list[SomeEvent], list[SomeEvent]]:
        """The events that are `alive`, and the others."""
        alive = self.alive(connection, events)
        kept = set(map(id, alive))
        return alive, [event for event in events if id(event) not in kept]

    def surviving(
        self,
        connection: Connection,
        items: Sequence[Item],
        about: Callable[[Item], tuple[str, list[Mark], datetime]],
        is_spared: Callable[[Item, datetime], bool] = lambda _item, _start: False,
    ) -> list[Item]:
        """As `alive`, for anything. `about` gives an item's organization, its marks, and when it happened.

        `is_spared` is asked about an item from before the retention period's start.
        """
        facts = [about(item) for item in items]
        dates = self.dates(connection, {(owner, *mark) for owner, marks, _ in facts for mark in marks})

        def voids(mark: _OwnedMark, item: Item, happened: datetime) -> bool:
            if mark not in dates or (_is_dated(mark[1]) and happened > dates[mark]):
                return False
            return mark[1] != "retention" or not is_spared(item, dates[mark])

        return [
            item
            for item, (owner, marks, happened) in zip(items, facts, strict=True)
            if not dates or not any(voids((owner, *mark), item, happened) for mark in marks)
        ]

    def buried(self, connection: Connection, marks: set[_OwnedMark]) -> set[_OwnedMark]:
        """Those of the marks that were deleted, at whatever time."""
        return set(self.dates(connection, marks))

    def dates(self, connection: Connection, marks: Collection[_OwnedMark]) -> dict[_OwnedMark, datetime]:
        """Those of the marks that were deleted, each with the date of its tombstone."""
        if not marks:
            return {}
        lock(connection, self._table.name, shared=True)
        if len(marks) > _MANY_MARKS:
            erasing = {owner for owner in {mark[0] for mark in marks} if self._has_erased(connection, owner)}
            marks = {mark for mark in marks if mark[0] in erasing or mark[1] not in _ERASURE_KINDS}
        by_name = {_name(*mark): mark for mark in marks}
        stone = self._table.c
        found = select(stone.digest, stone.created_at).where(among(connection, stone.digest, by_name))
        return {by_name[name]: date for name, date in connection.execute(found)}

    def _has_erased(self, connection: Connection, organization: str) -> bool:
        """Whether it has a tombstone of any thread or user. If not, a batch is spared two digests for each turn."""
        stone = self._table.c
        dated = stone.organization == organization, stone.digest > DATED, stone.digest < f"{DATED}~"
        query = select(stone.digest).where(*dated, stone.digest.not_in(_retention_names(organization)))
        return connection.scalar(query.limit(1)) is not None

    def _set(
        self, connection: Connection, owner: str, marks: list[Mark], moment: datetime, movable: ColumnElement[bool]
    ) -> None:
        names = [_name(owner, *mark) for mark in marks]
        insert_new(connection, self._table, [{"organization": owner, "digest": n, "created_at": moment} for n in names])
        connection.execute(
            update(self._table).where(self._table.c.digest.in_(names), movable).values(created_at=moment)
        )


def is_published(turn: Subject | Row[Any], _start: datetime) -> bool:
    """Ingest accepts a turn by the present retention period. This service may not have heard that it is longer."""
    return turn.origin == "published"


def _was_published_after(event: Event, start: datetime) -> bool:
    return isinstance(event, TurnEvent) and is_published(event.about, start) and event.time > start


def _is_dated(kind: str) -> bool:
    return kind in _ERASURE_KINDS or kind in _RETENTION_KINDS


def _retention_names(organization: str) -> list[str]:
    return [_name(organization, kind, "") for kind in _RETENTION_KINDS]


# In one process, each service that a batch passes through asks for the same names.
@lru_cache(maxsize=8192)
def _name(organization: str, kind: str, id_: str) -> str:
    return (DATED if _is_dated(kind) else "") + digest(organization, kind, id_)
