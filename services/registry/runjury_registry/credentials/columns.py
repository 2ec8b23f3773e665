"""Columns that hold addresses, which are sealed on their way into the database and opened on their way out."""

from contextvars import ContextVar
from typing import Any

from sqlalchemy import Dialect, Text, TypeDecorator

from runjury_base.addresses import reading, rewritten, writing
from runjury_kit.addresses import Addresses
from runjury_kit.database.columns import Document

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
