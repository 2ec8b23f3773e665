"""Finding what a service has stored under another secret key, and sealing it under the present one."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Literal

from sqlalchemy import Column, Connection, Text, or_, select, tuple_, type_coerce, update

from runjury_base.addresses import SEALED
from runjury_base.problems import Refused
from runjury_kit.database import Database
from runjury_kit.database.schema import Schema
from runjury_kit.keyring import Keyring

log = logging.getLogger(__name__)
Found = Literal["current", "resealed", "unreadable"]
_SECRET = "gAAAAA"
"""How a Fernet token begins."""
_ADDRESS = re.compile(rf"(?<={SEALED})(?P<address>[\w=-]+)", re.ASCII)
_ADDRESS_OR_SECRET = re.compile(rf"{_ADDRESS.pattern}|{_SECRET}[\w-]{{90,}}=*", re.ASCII)
_ROWS_AT_ONCE = 50


def sealed_columns(schema: Schema) -> list[Column[Any]]:
    """Those whose name begins with `sealed`, or that say `info={"sealed": True}`.

    One that holds users' text says `"addresses"` for True, since such text may have anybody's Fernet tokens in it.
    """
    columns = (column for table in schema.metadata.tables.values() for column in table.c)
    return [column for column in columns if column.name.startswith("sealed") or column.info.get("sealed")]


class Resealer:
    """Services may be at work meanwhile. It counts the distinct secrets and addresses that it meets."""

    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring
        self.found = Counter[Found]()
        # A draft knows by their sealed text which headers it replaces, so equal texts have to stay equal.
        self._resealed = cache(self._reseal)

    async def reseal(self, db: Database, schema: Schema) -> None:
        for column in sealed_columns(schema):
            after = None
            while after := await db.write(partial(self._reseal_some, column, after)):
                pass

    def _reseal_some(self, column: Column[Any], after: tuple[Any, ...] | None, connection: Connection) -> Any:
        """Returns the key of the last row, or None when there was none."""
        table = column.table
        key = list(table.primary_key)
        text = type_coerce(column, Text)
        sealed = _ADDRESS if column.info.get("sealed") == "addresses" else _ADDRESS_OR_SECRET
        query = select(text, table.c.organization, *key).where(or_(text.contains(_SECRET), text.contains(SEALED)))
        if after:
            query = query.where(tuple_(*key) > after)
        rows = connection.execute(query.order_by(*key).limit(_ROWS_AT_ONCE).with_for_update()).all()
        for old, organization, *own in rows:
            if (new := sealed.sub(self._replacer(organization), old)) != old:
                row = tuple_(*key) == tuple(own)
                connection.execute(update(table).where(row).values({column: type_coerce(new, Text)}))
        return tuple(rows[-1][2:]) if rows else None

    def _replacer(self, organization: str) -> Callable[[re.Match[str]], str]:
        return lambda match: self._resealed(match[0], organization if match["address"] else None)

    def _reseal(self, sealed: str, owner: str | None) -> str:
        """An address has an `owner`."""
        if _opened(self._keyring.each[0], sealed, owner) is not None:
            self.found["current"] += 1
            return sealed
        if (plain := _opened(self._keyring, sealed, owner)) is None:
            self.found["unreadable"] += 1
            return sealed
        self.found["resealed"] += 1
        return self._keyring.seal_alike(plain, owner) if owner else self._keyring.seal(plain)


def _opened(keyring: Keyring, sealed: str, owner: str | None) -> str | None:
    try:
        return keyring.unseal_alike(sealed, owner) if owner else keyring.unseal(sealed)
    except Refused:
        return None


async def name_a_wrong_key(db: Database, schema: Schema, keyring: Keyring) -> None:
    """Logs an error if some of a sample of the stored secrets cannot be read."""

    def sample(connection: Connection) -> list[str]:
        secrets = (column for column in sealed_columns(schema) if column.name.startswith("sealed"))
        queries = (select(column).where(column.is_not(None)).limit(_ROWS_AT_ONCE) for column in secrets)
        return [sealed for query in queries for sealed in connection.scalars(query)]

    stored = await db.read(sample)
    if unreadable := sum(_opened(keyring, sealed, None) is None for sealed in stored):
        log.error(
            "RUNJURY_SECRET_KEY does not open %d of %d stored secrets that were tried. Set the key that they were "
            "saved under, or give it as RUNJURY_OTHER_SECRET_KEY, or enter them again.",
            unreadable,
            len(stored),
        )
