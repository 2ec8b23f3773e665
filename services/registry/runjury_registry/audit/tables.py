from datetime import timedelta

from sqlalchemy import Boolean, Column, Index, Text

from runjury_contracts.access.audit import Action
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.tables import schema

AUDIT_RETENTION = timedelta(days=400)
"""A yearly review still finds the whole year."""

audit_entries = schema.table(
    "audit_entries",
    Column("id", Name, primary_key=True),
    Column("time", Moment, nullable=False),
    Column("actor", Name, nullable=False),
    Column("action", Name, nullable=False),
    Column("draft", Boolean, nullable=False),
    Column("content", Document(Action), nullable=False),
    # Both are null in an entry of the first release, until the log is first searched.
    Column("summary", Text),
    # What a search looks in, in folded case.
    Column("words", Text),
    Index(None, "organization", "time", "id"),
    Index(None, "organization", "actor", "time"),
)
schema.expire(audit_entries.c.time, AUDIT_RETENTION)
