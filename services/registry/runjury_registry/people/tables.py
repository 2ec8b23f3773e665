"""The tables of people, their sessions and personal tokens, and the guesses at their passwords."""

from datetime import timedelta

from sqlalchemy import Column, Index, Integer, PrimaryKeyConstraint, Text

from runjury_kit.database.columns import Moment, Name
from runjury_registry.tables import schema

people = schema.table(
    "people",
    Column("id", Name, primary_key=True),
    Column("email", Name, nullable=False),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),
    # Who the identity provider said they were when they first signed in with it.
    Column("subject", Text),
    Column("created_at", Moment, nullable=False),
    Column("signed_in_at", Moment),
    Index(None, "organization", "email", unique=True),
)

# Digests of the addresses and provider's subjects of people who were removed. A listed domain does not let them in.
removed = schema.table("removed_people", Column("digest", Name), PrimaryKeyConstraint("organization", "digest"))

guesses = schema.table(
    "guesses",
    Column("account", Name, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("since", Moment, nullable=False),
)
schema.expire(guesses.c.since, timedelta(hours=1))

tokens = schema.table(
    "tokens",
    Column("id", Name, primary_key=True),
    Column("person", Name, nullable=False, index=True),
    # Null for a session.
    Column("name", Text),
    Column("token_hash", Name, nullable=False, index=True, unique=True),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment),
    # Of a session.
    Column("device", Text),
)
schema.expire(tokens.c.expires_at, timedelta(days=7))
