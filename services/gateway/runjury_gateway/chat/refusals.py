"""The messages that a judge refused, remembered by keyed hash, so that they stay out of the history that is resent."""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import Connection, delete, select

from runjury_contracts.ids import digest
from runjury_contracts.problems import Unavailable
from runjury_gateway.tables import refusals
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks, insert_new
from runjury_kit.service import Context


class Refusals:
    """Of one agent. They are in the database because the next request may go to another replica."""

    def __init__(self, context: Context, organization: str, agent: str) -> None:
        self._db, self._keyring, self._organization, self._agent = context.db, context.keyring, organization, agent

    async def among(self, texts: Iterable[str]) -> set[str]:
        """Raises Unavailable."""
        by_digest = {self._digest(text): text for text in texts}

        def find(connection: Connection) -> set[str]:
            column = refusals.c.digest
            queries = (select(column).where(column.in_(some)) for some in chunks(by_digest))
            return {by_digest[found] for query in queries for found in connection.scalars(query)}

        return await self._db.read(find)

    async def mark(self, text: str, refused: bool) -> None:
        """A message that is sent again and now passes is forgiven. An outage must not cost the turn."""
        row = {"organization": self._organization, "digest": self._digest(text), "created_at": now()}

        def store(connection: Connection) -> None:
            connection.execute(delete(refusals).where(refusals.c.digest == row["digest"]))
            insert_new(connection, refusals, [row] if refused else [])

        with suppress(Unavailable):
            await self._db.write(store)

    def _digest(self, text: str) -> str:
        return self._keyring.mac("refusals", digest(self._organization, self._agent, text).encode()).hex()
