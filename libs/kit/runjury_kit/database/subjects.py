"""The columns that say which run, evaluation, thread and user a row is about."""

from sqlalchemy import Column, Text
from sqlalchemy.schema import SchemaItem

from runjury_base.ids import digest
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.database.columns import Name
from runjury_kit.database.schema import sparse_index


def subject_columns() -> list[SchemaItem]:
    """The columns by which a row with conversation text may have to be found."""
    return [
        Column("run_id", Name),
        sparse_index("run_id", "run_id"),
        Column("evaluation_id", Name),
        sparse_index("evaluation_id", "evaluation_id"),
        Column("thread", Text),
        Column("user_id", Text),
    ]


def subject_values(subject: Subject) -> dict[str, str | None]:
    evaluation = subject.place.evaluation if subject.place else None
    user = subject.user and indexable(subject.user)
    return {"run_id": subject.run, "evaluation_id": evaluation, "thread": subject.thread, "user_id": user}


def indexable(user: str) -> str:
    """A user's id as it is stored. It may take 4,000 bytes, and an entry in PostgreSQL's indexes only 2,700."""
    return user if len(user) <= 500 else digest(user)
