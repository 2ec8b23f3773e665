"""The tables of API keys, and of the ledger of their monthly limits."""

from datetime import timedelta

from sqlalchemy import BigInteger, Column, Date, Index, Integer, Text

from runjury_contracts.access.callers import Scope
from runjury_contracts.access.keys import MonthlyLimit
from runjury_contracts.billing.allowances import Amounts
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.tables import schema

keys = schema.table(
    "keys",
    Column("id", Name, primary_key=True),
    Column("name", Text, nullable=False),
    Column("token_hash", Name, nullable=False, index=True, unique=True),
    Column("scopes", Document(list[Scope]), nullable=False),
    Column("agents", Document(list[str])),
    Column("rate_limit", Integer),
    Column("monthly_limit", Document(MonthlyLimit)),
    Column("draws_on", Document(list[str])),
    # What Runjury itself uses the key for. Null for the keys that people make.
    Column("built_in", Text),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment),
    Column("revoked_at", Moment),
    Index(None, "organization", "id"),
)

allowances = schema.table(
    "allowances",
    Column("key", Name, primary_key=True),
    Column("month", Date, primary_key=True),
    Column("holder", Name, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    Column("used", Document(Amounts), nullable=False),
    Column("granted", Document(Amounts), nullable=False),
    Column("renewed_at", Moment, nullable=False),
)
schema.expire(allowances.c.renewed_at, timedelta(days=32))
