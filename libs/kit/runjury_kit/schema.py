"""A service's tables."""

from collections.abc import Iterator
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
    delete,
    event,
    func,
    or_,
    select,
    text,
)
from sqlalchemy.schema import SchemaItem

from runjury_base.ids import digest
from runjury_contracts.turns.erasures import Deletion
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.database.columns import Moment, Name, Serial

TOPIC_RETENTION = timedelta(days=7)
DEAD_LETTER_RETENTION = timedelta(days=14)
OUTBOX_RETENTION = timedelta(days=14)
"""How long a turn waits in an outbox for a Kafka that is away."""
TOMBSTONE_RETENTION = timedelta(days=60)
"""Well past the three above together, so that no late event can outlive the tombstone that voids it."""
DATED = "dated-"
"""Starts the name of a tombstone that voids what happened up to its date. It stays until retention passes that."""
Rows = tuple[Table, ColumnElement[bool]]


class Schema:
    """Every table is prefixed with the service's name and carries its organization.

    A table with a `run_id`, `evaluation_id`, `thread` or `user_id` column is erased by that column, with no further
    code. If it has `happened_at`, the erasure of a thread or a user leaves the rows that are later than itself.
    """

    def __init__(self, service: str) -> None:
        self.service = service
        self.metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s"})
        self._expiries: list[tuple[Column[Any], timedelta, tuple[ColumnElement[bool], ...]]] = []
        self._retained: list[tuple[Column[Any], tuple[ColumnElement[bool], ...]]] = []
        self._spared: set[Table] = set()
        self.job_tables: list[Table] = []
        self.outbox = self.table(
            "outbox",
            Column("id", Serial, primary_key=True),
            Column("topic", Text, nullable=False),
            Column("key", Text, nullable=False),
            Column("size", Integer, nullable=False),
            Column("created_at", Moment, nullable=False),
            Column("payload", LargeBinary, nullable=False),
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
        self.tombstones = self.table(
            "tombstones", Column("digest", Name, primary_key=True), Column("created_at", Moment, nullable=False)
        )
        self.expire(self.dead_letters.c.created_at, DEAD_LETTER_RETENTION)
        self.expire(self.tombstones.c.created_at, TOMBSTONE_RETENTION, ~self.tombstones.c.digest.startswith(DATED))

    def table(self, name: str, *items: SchemaItem) -> Table:
        return Table(f"{self.service}_{name}", self.metadata, Column("organization", Name, nullable=False), *items)

    def expire(self, column: Column[Any], after: timedelta, *only: ColumnElement[bool]) -> None:
        """Have rows deleted once the time in `column` is that old."""
        Index(None, column)
        self._expiries.append((column, after, only))

    def retain(self, column: Column[Any], *only: ColumnElement[bool]) -> None:
        """Have rows deleted once the time in `column` is past their organization's retention period."""
        self._retained.append((column, only))

    def spare(self, *tables: Table) -> None:
        """Leave the erasure of threads and users from these to the service's own handler."""
        self._spared.update(tables)

    def expired(self, now: datetime) -> list[Rows]:
        return [(column.table, and_(column < now - after, *only)) for column, after, only in self._expiries]

    def delete_expired(self, connection: Connection, now: datetime) -> None:
        for table, condition in self.expired(now):
            connection.execute(delete(table).where(condition))

    def concerned(self, organization: str, deletion: Deletion) -> Iterator[Rows]:
        """What the deletion of a thread or a user, or retention, takes."""
        if deletion.kind == "retention":
            yield from ((column.table, condition) for column, condition in self._past(organization, deletion))
            return
        for table in self.metadata.tables.values():
            if table not in self._spared:
                yield from ((table, condition) for condition in erased_by(table, organization, deletion))

    def newest_expiring(self, connection: Connection, organization: str, deletion: Deletion) -> datetime | None:
        queries = (select(func.max(column)).where(where) for column, where in self._past(organization, deletion))
        return max(filter(None, map(connection.scalar, queries)), default=None)

    def _past(self, organization: str, deletion: Deletion) -> Iterator[tuple[Column[Any], ColumnElement[bool]]]:
        for column, only in self._retained:
            yield column, and_(column.table.c.organization == organization, column <= deletion.before, *only)

    def erase(self, connection: Connection, organization: str, deletion: Deletion) -> None:
        """A run or an evaluation, all at once."""
        for table in self.metadata.tables.values():
            if (column := table.c.get(f"{deletion.kind}_id")) is not None:
                connection.execute(delete(table).where(table.c.organization == organization, column == deletion.id))


def erased_by(table: Table, organization: str, deletion: Deletion) -> Iterator[ColumnElement[bool]]:
    """Conditions that between them find the rows of a thread or a user. They are apart, so that each uses an index."""
    row = table.c
    ours = [row.organization == organization]
    if "happened_at" in row and deletion.before:
        ours.append(or_(row.happened_at.is_(None), row.happened_at <= deletion.before))
    if (named := row.get({"thread": "thread", "user": "user_id"}.get(deletion.kind, ""))) is not None:
        yield and_(named.in_({deletion.id, indexable(deletion.id)}), *ours)
    if deletion.threads and "thread" in row:
        yield and_(row.thread.in_(deletion.threads), *([row.user_id.is_(None)] if "user_id" in row else []), *ours)


def subject_columns() -> list[SchemaItem]:
    """For a row with conversation text: everything by which it may have to be found and erased."""
    run = [item for name in ("run_id", "evaluation_id") for item in (Column(name, Name), sparse_index(name, name))]
    return [*run, Column("thread", Text), Column("user_id", Text)]


def subject_values(subject: Subject) -> dict[str, str | None]:
    evaluation = subject.place.evaluation if subject.place else None
    user = subject.user and indexable(subject.user)
    return {"run_id": subject.run, "evaluation_id": evaluation, "thread": subject.thread, "user_id": user}


def indexable(user: str) -> str:
    """An entry in one of PostgreSQL's indexes has room for about 2,700 bytes, and a user's id may take 4,000."""
    return user if len(user) <= 500 else digest(user)


def sparse_index(filled: str, *columns: str) -> Index:
    """An index that costs nothing for the rows in which `filled` is null."""
    index = Index(None, *columns)

    # Naming each dialect's option up front would import PostgreSQL's dialect into every `runjury run`.
    @event.listens_for(index, "before_create")
    def restrict(_index: Index, connection: Connection, **_: object) -> None:
        index.dialect_options[connection.dialect.name]["where"] = text(f"{filled} IS NOT NULL")

    return index
