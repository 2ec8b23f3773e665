"""Transactions, the same on SQLite and PostgreSQL.

Store code is plain functions of a connection. The caller of `write` owns the commit, so that state and
outgoing events go in together, and a whole transaction costs one hop to the database's thread or greenlet.
"""

import time
from collections.abc import Callable
from typing import Protocol, TypeVar

from sqlalchemy import Connection

from runjury_base.problems import Unavailable

Result = TypeVar("Result")
Work = Callable[[Connection], Result]
FAULT_SECONDS = 10


class Database(Protocol):
    """Both methods raise Unavailable for a passing fault. `work` must not block, and may be run again."""

    async def read(self, work: Work[Result]) -> Result:
        """Run `work` on one consistent snapshot."""

    async def write(self, work: Work[Result]) -> Result:
        """Run `work` in a transaction, which is durable when this returns."""

    def ensure_writable(self, room: int = 0) -> None:
        """Raises Unavailable if writes have just been refused, or the disk is known to lack `room` bytes."""

    async def scrub(self) -> None:
        """Try to rid the files of earlier copies of what has been deleted. It may hold up writers for a moment."""

    async def aclose(self) -> None: ...


class WriteFault:
    """The last refusal of writes, as by a full disk. Time ends it, and no success does: a small write may still fit."""

    def __init__(self) -> None:
        self._words = ""
        self._until = 0.0

    def note(self, fault: Unavailable) -> None:
        self._words = str(fault)
        self._until = time.monotonic() + FAULT_SECONDS

    def raise_if_recent(self) -> None:
        if time.monotonic() < self._until:
            raise Unavailable(self._words)


def after_commit(connection: Connection, callback: Callable[[], None]) -> None:
    """Have `callback` called in the event loop once this transaction has committed."""
    connection.info["after_commit"].append(callback)


def collect_callbacks(connection: Connection, work: Work[Result]) -> tuple[Result, list[Callable[[], None]]]:
    callbacks: list[Callable[[], None]] = []
    connection.info["after_commit"] = callbacks
    return work(connection), callbacks
