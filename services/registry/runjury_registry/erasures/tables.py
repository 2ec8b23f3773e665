"""Erasures, and how far each has come. Neither table says whom or what was erased."""

from sqlalchemy import Boolean, Column, Index, Text

from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.tables import schema

erasures = schema.table(
    "erasures",
    Column("id", Name, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("requested_by", Name, nullable=False),
    Column("requested_at", Moment, nullable=False),
    Column("finished_at", Moment),
    # By order. Null for an erasure of the first release, which did not count.
    Column("turns_found", Document(dict[str, int])),
    Index(None, "organization", "id"),
)

# What each service has to do for each order of an erasure. The rows go when all are done.
parts = schema.table(
    "erasure_parts",
    Column("erasure", Name, primary_key=True),
    Column("order_id", Name, primary_key=True),
    Column("service", Name, primary_key=True),
    Column("done", Boolean, nullable=False),
)
