"""SQLite with one writer. With the driver's defaults, concurrent writers silently lose updates."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import OperationalError

from runjury_contracts.problems import Unavailable
from runjury_kit.database import Result, Work, collect_callbacks

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON", "foreign_keys=ON")


class _Lane:
    """Threads that each run whole transactions, begun in one way."""

    def __init__(self, path: Path, begin: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="sqlite")
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": 30}, hide_parameters=True
        )

        @event.listens_for(self._engine, "connect")
        def configure(connection: sqlite3.Connection, _record: object) -> None:
            connection.isolation_level = None
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")

        @event.listens_for(self._engine, "begin")
        def start(connection: Connection) -> None:
            connection.exec_driver_sql(begin)

    async def run(self, work: Work[Result]) -> Result:
        try:
            result, callbacks = await asyncio.get_running_loop().run_in_executor(self._threads, self._transact, work)
        except OperationalError as error:
            raise Unavailable(f"The database is not available: {error.orig}.") from error
        for callback in callbacks:
            callback()
        return result

    def _transact(self, work: Work[Result]) -> tuple[Result, list[Callable[[], None]]]:
        with self._engine.begin() as connection:
            return collect_callbacks(connection, work)

    def close(self) -> None:
        self._threads.shutdown()
        self._engine.dispose()


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._writer = _Lane(path, "BEGIN IMMEDIATE", threads=1)
        self._readers = _Lane(path, "BEGIN", threads=2)

    async def read(self, work: Work[Result]) -> Result:
        return await self._readers.run(work)

    async def write(self, work: Work[Result]) -> Result:
        return await self._writer.run(work)

    async def aclose(self) -> None:
        self._readers.close()
        self._writer.close()
