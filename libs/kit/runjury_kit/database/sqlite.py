"""SQLite with one writer. With the driver's defaults, concurrent writers silently lose updates."""

import asyncio
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, cast

from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import OperationalError

from runjury_base.problems import Unavailable
from runjury_kit.database import Result, Work, WriteFault, collect_callbacks

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
_REFUSED_BY_THE_DISK = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")


_Job = tuple[Work[Any], asyncio.Future[Any]]


class _ConnectionThreads:
    """Threads that each keep a connection and run whole transactions on it, begun in one way.

    A guarded turn waits for one of these, and a pool and an executor would more than double the wait.
    """

    def __init__(self, path: Path, begin: str, threads: int) -> None:
        self._begin = begin
        self.fault = WriteFault()
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": 30, "isolation_level": None},
            poolclass=NullPool,
            hide_parameters=True,
        )
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._threads = [Thread(target=self._serve, name="sqlite", daemon=True) for _ in range(threads)]
        for thread in self._threads:
            thread.start()

    async def run(self, work: Work[Result]) -> Result:
        if not self._threads:
            raise Unavailable("The database is closed.")
        done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._jobs.put((work, done))
        try:
            return await done
        except (OperationalError, sqlite3.OperationalError) as error:
            cause = getattr(error, "orig", error)
            fault = Unavailable(f"The database is not available: {cause}.")
            if getattr(cause, "sqlite_errorname", "").startswith(_REFUSED_BY_THE_DISK):
                self.fault.note(fault)
            raise fault from error

    def close(self) -> None:
        """Waits for the transactions that have been asked for."""
        threads = self._threads
        self._threads = []
        for _ in threads:
            self._jobs.put(None)
        for thread in threads:
            thread.join()

    def _serve(self) -> None:
        with ExitStack() as stack:
            connection = cache(lambda: self._connect(stack))
            while job := self._jobs.get():
                work, done = job
                try:
                    result, callbacks = self._transact(connection(), work)
                except Exception as error:
                    done.get_loop().call_soon_threadsafe(_fail, done, error)
                else:
                    done.get_loop().call_soon_threadsafe(_succeed, done, result, callbacks)

    def _connect(self, stack: ExitStack) -> Connection:
        with ExitStack() as attempt:
            connection = attempt.enter_context(self._engine.connect())
            for pragma in _PRAGMAS:
                connection.exec_driver_sql(f"PRAGMA {pragma}")
            connection.commit()
            stack.push(attempt.pop_all())
        return connection

    def _transact(self, connection: Connection, work: Work[Result]) -> tuple[Result, list[Callable[[], None]]]:
        with connection.begin():
            cast(sqlite3.Connection, connection.connection.driver_connection).execute(self._begin)
            return collect_callbacks(connection, work)


def _succeed(done: asyncio.Future[Result], result: Result, callbacks: list[Callable[[], None]]) -> None:
    for callback in callbacks:
        callback()
    if not done.cancelled():
        done.set_result(result)


def _fail(done: asyncio.Future[Any], error: Exception) -> None:
    if not done.cancelled():
        done.set_exception(error)


def _empty_the_log(path: Path) -> None:
    """The log keeps old pages until it wraps. Writers wait while this waits for readers, so it soon gives up."""
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path, timeout=0.5)) as connection:
        for _ in range(3):
            busy, *_pages = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                return


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer = _ConnectionThreads(path, "BEGIN IMMEDIATE", threads=1)
        self._readers = _ConnectionThreads(path, "BEGIN", threads=2)

    async def read(self, work: Work[Result]) -> Result:
        return await self._readers.run(work)

    async def write(self, work: Work[Result]) -> Result:
        return await self._writer.run(work)

    def ensure_writable(self, room: int = 0) -> None:
        self._writer.fault.raise_if_recent()
        if room and shutil.disk_usage(self._path.parent).free < room:
            raise Unavailable("The database is not available: its disk is full.")

    async def scrub(self) -> None:
        await asyncio.to_thread(_empty_the_log, self._path)

    async def aclose(self) -> None:
        self._readers.close()
        self._writer.close()
