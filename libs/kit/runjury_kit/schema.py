"""A service's tables."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    delete,
    event,
    text,
)
from sqlalchemy.schema import SchemaItem

from runjury_contracts.events import Deletion
from runjury_contracts.outcomes import Subject
from runjury_kit.database.columns import Moment, Name, Serial

TOPIC_RETENTION = timedelta(days=7)
DEAD_LETTER_RETENTION = timedelta(days=14)
TOMBSTONE_RETENTION = timedelta(days=60)
"""Well past the two above together, so that no late event can outlive the tombstone that voids it."""


class Schema:
    """Every table is prefixed with the service's name and carries its organization.

    A table with a `run_id` or `evaluation_id` column is erased by that column, with no further code.
    """

    def __init__(self, service: str) -> None:
        self.service = service
        self.metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s"})
        self._expiries: list[tuple[Column[Any], timedelta]] = []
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
        self.expire(self.tombstones.c.created_at, TOMBSTONE_RETENTION)

    def table(self, name: str, *items: SchemaItem) -> Table:
        return Table(f"{self.service}_{name}", self.metadata, Column("organization", Name, nullable=False), *items)

    def expire(self, column: Column[Any], after: timedelta) -> None:
        """Have rows deleted once the time in `column` is that old."""
        Index(None, column)
        self._expiries.append((column, after))

    def delete_expired(self, connection: Connection, now: datetime) -> None:
        for column, after in self._expiries:
            connection.execute(delete(column.table).where(column < now - after))

    def erase(self, connection: Connection, organization: str, deletion: Deletion) -> None:
        for table in self.metadata.tables.values():
            if (column := table.c.get(f"{deletion.kind}_id")) is not None:
                connection.execute(delete(table).where(table.c.organization == organization, column == deletion.id))


def subject_columns() -> list[SchemaItem]:
    """For a row with conversation text: everything by which it may have to be found and erased."""
    run = [item for name in ("run_id", "evaluation_id") for item in (Column(name, Name), sparse_index(name, name))]
    return [*run, Column("thread", Text), Column("user_id", Text)]


def subject_values(subject: Subject) -> dict[str, str | None]:
    evaluation = subject.place.evaluation if subject.place else None
    return {"run_id": subject.run, "evaluation_id": evaluation, "thread": subject.thread, "user_id": subject.user}


def sparse_index(filled: str, *columns: str) -> Index:
    """An index that costs nothing for the rows in which `filled` is null."""
    index = Index(None, *columns)

    # Naming each dialect's option up front would import PostgreSQL's dialect into every `runjury run`.
    @event.listens_for(index, "before_create")
    def restrict(_index: Index, connection: Connection, **_: object) -> None:
        index.dialect_options[connection.dialect.name]["where"] = text(f"{filled} IS NOT NULL")

    return index
