"""The aggregator's schema, and the columns that several of its tables share."""

from sqlalchemy import Column, Index
from sqlalchemy.schema import SchemaItem

from runjury_erasure.schema import ErasableSchema
from runjury_kit.database.columns import Moment
from runjury_kit.database.schema import sparse_index, subject_columns

schema = ErasableSchema("aggregator")


def erasable_columns() -> list[SchemaItem]:
    """Columns and indexes by which a row about a turn is erased. They work without the turn, which may never arrive."""
    return [
        *subject_columns(),
        Column("happened_at", Moment),
        Index(None, "organization", "thread"),
        sparse_index("user_id", "organization", "user_id"),
        Index(None, "organization", "happened_at"),
    ]
