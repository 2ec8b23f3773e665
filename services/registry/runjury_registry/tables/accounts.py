"""Organizations and their people."""

from datetime import timedelta

from sqlalchemy import Column, Index, Integer, PrimaryKeyConstraint, Text

from runjury_contracts.access.callers import Capability, OrganizationSettings
from runjury_contracts.access.openid import Provider
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.tables.base import schema

organizations = schema.table(
    "organizations",
    Column("settings", Document(OrganizationSettings), nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("parent", Name, index=True),
    # Null is every capability.
    Column("ceiling", Document(list[Capability])),
    Column("topics_made_at", Moment),
    PrimaryKeyConstraint("organization"),
)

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

guesses = schema.table(
    "guesses",
    Column("account", Name, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("since", Moment, nullable=False),
)
schema.expire(guesses.c.since, timedelta(hours=1))

identity_providers = schema.table(
    "identity_providers",
    Column("provider", Document(Provider), nullable=False),
    Column("sealed_secret", Text),
    PrimaryKeyConstraint("organization"),
)
