from datetime import timedelta

from sqlalchemy import Boolean, Column, Index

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
    Index(None, "organization", "time", "id"),
    Index(None, "organization", "actor", "time"),
)
schema.expire(audit_entries.c.time, AUDIT_RETENTION)
