"""The registry's schema, its shared tables, and the column types that seal the addresses in a document."""

from contextvars import ContextVar
from typing import Any

from sqlalchemy import Column, Dialect, Text, TypeDecorator

from runjury_base.addresses import reading, rewritten, writing
from runjury_erasure.schema import ErasableSchema
from runjury_kit.addresses import Addresses
from runjury_kit.database.columns import Document, Name
from runjury_kit.idempotency import replies_table

schema = ErasableSchema("registry")
replies = replies_table(schema)

# The secret headers of tools and `http` checks. They belong to an address, in every version of their owner.
credentials = schema.table(
    "credentials",
    Column("owner", Name, primary_key=True),
    Column("url_digest", Name, primary_key=True),
    Column("evaluation_id", Name, index=True),
    Column("sealed_headers", Text, nullable=False),
)

sealer: ContextVar[Addresses | None] = ContextVar("sealer", default=None)
"""Seals for the organization whose transaction this is. Without it, addresses pass as they are.

SQLAlchemy tells a column's type nothing of the statement or the connection, so it cannot be an argument.
"""


class SealedDocument(Document):
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        addresses = sealer.get()
        with rewritten(writing, addresses.seal if addresses else None):
            return super().process_bind_param(value, dialect)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        addresses = sealer.get()
        with rewritten(reading, addresses.from_table if addresses else None):
            return super().process_result_value(value, dialect)


class SealedAddress(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        addresses = sealer.get()
        return addresses.seal(value) if addresses and value else value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        addresses = sealer.get()
        return addresses.unseal(value) if addresses and value else value
