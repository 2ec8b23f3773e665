"""The table of sessions and personal tokens."""

from datetime import timedelta

from sqlalchemy import Column, Text

from runjury_kit.database.columns import Moment, Name
from runjury_registry.tables import schema

tokens = schema.table(
    "tokens",
    Column("id", Name, primary_key=True),
    Column("person", Name, nullable=False, index=True),
    # Null for a session.
    Column("name", Text),
    Column("token_hash", Name, nullable=False, index=True, unique=True),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment),
)
schema.expire(tokens.c.expires_at, timedelta(days=7))
