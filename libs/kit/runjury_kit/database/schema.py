"""A service's tables, and the columns that say whom a row is about."""

import zlib
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    and_,
    event,
    or_,
    text,
)
from sqlalchemy.schema import SchemaItem

from runjury_base.ids import digest
from runjury_contracts.events.events import TURN_EVENTS
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.database.columns import Moment, Name, Serial

TOPIC_RETENTION = timedelta(days=7)
DEAD_LETTER_RETENTION = timedelta(days=14)
OUTBOX_RETENTION = timedelta(days=14)
"""How long a turn waits in an outbox for a Kafka that is away."""
MatchingRows = tuple[Table, ColumnElement[bool]]


class Schema:
    """A service's tables, beginning with the two that the bus needs.

    Every table is prefixed with the service's name and carries its organization.
    """

    def __init__(self, service: str) -> None:
        self.service = service
        self.metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s"})
        self._expiries: list[tuple[Column[Any], timedelta, tuple[ColumnElement[bool], ...]]] = []
        self.job_tables: list[Table] = []
        self.outbox = self.table(
            "outbox",
            Column("id", Serial, primary_key=True),
            Column("topic", Text, nullable=False),
            Column("key", Text, nullable=False),
            Column("size", Integer, nullable=False),
            Column("created_at", Moment, nullable=False),
            Column("payload", LargeBinary, nullable=False),
            # How many events the row holds beyond its first, if any.
            Column("further", Integer),
            sparse_index("further", "further"),
        )
        self.dead_letters = self.table(
            "dead_letters",
            Column("id", Name, primary_key=True),
            Column("topic", Text, nullable=False),
            Column("origin", Text, nullable=False),
            Column("reason", Text, nullable=False),
            Column("replay", Boolean, nullable=False),
            Column("created_at", Moment, nullable=False),
            Column("payload", LargeBinary, nullable=False),
        )
        self.expire(self.dead_letters.c.created_at, DEAD_LETTER_RETENTION)

    def table(self, name: str, *items: SchemaItem) -> Table:
        return Table(f"{self.service}_{name}", self.metadata, Column("organization", Name, nullable=False), *items)

    def expire(self, column: Column[Any], after: timedelta, *only: ColumnElement[bool]) -> None:
        """Have rows deleted once the time in `column` is that old."""
        Index(None, column)
        self._expiries.append((column, after, only))

    def expired(self, now: datetime) -> list[MatchingRows]:
        rows = [(column.table, and_(column < now - after, *only)) for column, after, only in self._expiries]
        # Audit entries and orders wait for as long as it takes. They are few, and hold no conversation.
        of_turns = or_(*(self.outbox.c.topic.like(kind.topic.format(organization="%")) for kind in TURN_EVENTS))
        return [*rows, (self.outbox, of_turns & (self.outbox.c.created_at < now - OUTBOX_RETENTION))]


def sparse_index(filled: str, *columns: str) -> Index:
    """An index that costs nothing for the rows in which `filled` is null."""
    index = Index(None, *columns, info={"filled": filled})

    # Naming each dialect's option up front would import PostgreSQL's dialect into every `runjury run`.
    @event.listens_for(index, "before_create")
    def restrict(_index: Index, connection: Connection, **_: object) -> None:
        index.dialect_options[connection.dialect.name]["where"] = text(f"{filled} IS NOT NULL")

    return index


def subject_columns(*, orders_users: bool = False) -> list[SchemaItem]:
    """The columns by which a row with conversation text may have to be found."""
    return [
        Column("run_id", Name),
        sparse_index("run_id", "run_id"),
        Column("evaluation_id", Name),
        sparse_index("evaluation_id", "evaluation_id"),
        Column("thread", Text),
        Column("user_id", Name if orders_users else Text),
    ]


def subject_values(subject: Subject) -> dict[str, str | None]:
    evaluation = subject.place.evaluation if subject.place else None
    user = subject.user and indexable(subject.user)
    return {"run_id": subject.run, "evaluation_id": evaluation, "thread": subject.thread, "user_id": user}


def indexable(user: str) -> str:
    """A user's id as it is stored. It may take 4,000 bytes, and an entry in PostgreSQL's indexes only 2,700."""
    return user if len(user) <= 500 else digest(user)


def thread_hash(thread: str) -> int:
    """Stands for a thread's name in an index, in four bytes. Names share hashes, so a query compares both."""
    return zlib.crc32(thread.encode()) - 2**31
