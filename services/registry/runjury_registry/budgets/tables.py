"""The table behind the ledger of monthly limits."""

from datetime import timedelta

from sqlalchemy import BigInteger, Column, Date

from runjury_contracts.billing.allowances import Amounts
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.tables import schema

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
