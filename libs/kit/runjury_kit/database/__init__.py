"""Transactions, the same on SQLite and PostgreSQL.

Store code is plain functions of a connection. The caller of `write` owns the commit, so that state and
outgoing events go in together, and a whole transaction costs one hop to the database's thread or greenlet.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

from sqlalchemy import Connection

Result = TypeVar("Result")
Work = Callable[[Connection], Result]


class Database(Protocol):
    """Both methods raise Unavailable for a passing fault. `work` must not block, and may be run again."""

    async def read(self, work: Work[Result]) -> Result:
        """Run `work` on one consistent snapshot."""

    async def write(self, work: Work[Result]) -> Result:
        """Run `work` in a transaction, which is durable when this returns."""

    async def scrub(self) -> None:
        """Try to rid the files of earlier copies of what has been deleted. It may hold up writers for a moment."""

    async def aclose(self) -> None: ...


def after_commit(connection: Connection, callback: Callable[[], None]) -> None:
    """Have `callback` called in the event loop once this transaction has committed."""
    connection.info["after_commit"].append(callback)


def collect_callbacks(connection: Connection, work: Work[Result]) -> tuple[Result, list[Callable[[], None]]]:
    callbacks: list[Callable[[], None]] = []
    connection.info["after_commit"] = callbacks
    return work(connection), callbacks
