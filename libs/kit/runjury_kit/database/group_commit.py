"""Lets concurrent writers share one transaction, and so one wait for the disk."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from sqlalchemy import Connection

from runjury_base.problems import Unavailable
from runjury_kit.database import Database, Result

Item = TypeVar("Item")
MOST_ITEMS = 256


class GroupCommit(Generic[Item, Result]):
    """Writes the items that came during one transaction in the next. `write` returns one result for each item."""

    def __init__(self, db: Database, write: Callable[[Connection, Sequence[Item]], Sequence[Result]]) -> None:
        self._transact = db.write
        self._write = write
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def submit(self, item: Item) -> Result:
        """Return once the item is durable. A caller that is cancelled does not take its item back."""
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await result

    async def _drain(self) -> None:
        while self._waiting:
            group = self._waiting[:MOST_ITEMS]
            self._waiting = self._waiting[MOST_ITEMS:]
            await self._commit(group)

    async def _commit(self, group: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        items = [item for item, _ in group]
        try:
            results = await self._transact(lambda connection: self._write(connection, items))
        except Exception as error:
            if len(group) > 1 and not isinstance(error, Unavailable):
                # One item is at fault. The others must not fail with it.
                for member in group:
                    await self._commit([member])
                return
            for _, future in group:
                if not future.done():
                    future.set_exception(error)
        else:
            for (_, future), result in zip(group, results, strict=True):
                if not future.done():
                    future.set_result(result)


class GroupRead(GroupCommit[Item, Result]):
    """The same for readers, who share a snapshot and its queries."""

    def __init__(self, db: Database, read: Callable[[Connection, Sequence[Item]], Sequence[Result]]) -> None:
        super().__init__(db, read)
        self._transact = db.read
