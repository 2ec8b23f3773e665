"""PostgreSQL, with one schema for each service."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any

import asyncpg
from sqlalchemy import event, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.util import await_

from runjury_base.problems import Unavailable
from runjury_kit.database import Result, Work, WriteFault, collect_callbacks
from runjury_kit.database.postgres_url import read_url
from runjury_kit.loops import repeat
from runjury_kit.settings import Settings, SetupError

# SQLSTATE classes. Only these are the fault of the data; any other failure may pass, and is never dead-lettered.
_BAD_DATA = ("22", "23", "54")
_LOST_A_RACE = ("40",)
_DISK_FULL = "53100"
_READ_ONLY = "25006"
_CAUSES = {
    _DISK_FULL: "Its disk is full.",
    _READ_ONLY: "It is read-only, as a standby is.",
    "53300": "It has no connection to spare: raise its max_connections, or lower RUNJURY_DATABASE_CONNECTIONS.",
    "28000": "It does not let the user of RUNJURY_DATABASE_URL in from here, or not without TLS.",
    "28P01": "It refuses the user or the password in RUNJURY_DATABASE_URL.",
    "3D000": "It has no database of the name in RUNJURY_DATABASE_URL.",
    "42501": "The user of RUNJURY_DATABASE_URL lacks a right.",
}
_CAUSES_ON_CONNECTING = {
    "42704": "RUNJURY_DATABASE_URL has an option that neither Runjury nor the server knows.",
    "08P01": "A pooler refuses the user, the password, the database or an option in RUNJURY_DATABASE_URL.",
}
_UNVERIFIED = "Its certificate is not trusted, or is for another host. Name its authority in the URL's sslrootcert."
_NO_TLS = "It does not offer TLS, which RUNJURY_DATABASE_URL requires."
_DRIVER_ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
IDLE_TRANSACTION_SECONDS = 30
"""The server ends a transaction that stands still for this long. A frozen process would keep its locks for good."""
_END_FROZEN = text("""
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE usename = current_user AND datname = current_database() AND state = 'active' AND wait_event = 'ClientRead'
AND state_change < clock_timestamp() - make_interval(secs => :seconds) AND query NOT ILIKE 'COPY %'""")
on_progress: ContextVar[Callable[[], None]] = ContextVar("on_progress", default=lambda: None)
"""Is called whenever a transaction of the current context has ended, however it did."""


class _LostRace(Unavailable):
    """A deadlock victim, which may succeed at once."""


class PostgresDatabase:
    """Behind a pooler, each transaction may have another session, so nothing is left in one."""

    def __init__(self, settings: Settings, schema: str, *, timeouts: bool = True) -> None:
        """A statement that takes too long counts as an outage, unless `timeouts` are off, as a migration needs."""
        self._url = read_url(settings.require("database_url"))
        self._statement_seconds = settings.database_timeout_seconds if timeouts else None
        self._is_pooled = False
        self._write_fault = WriteFault()
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            creator=self._connect_for_the_pool,
            pool_size=settings.database_connections,
            max_overflow=0,
            pool_pre_ping=True,
            hide_parameters=True,
            execution_options={"schema_translate_map": {None: schema}},
        )
        event.listen(self._engine.sync_engine, "handle_error", _reconnect_if_read_only)
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")

    async def read(self, work: Work[Result]) -> Result:
        async with self.transaction(self._snapshots) as connection:
            return await connection.run_sync(work)

    async def write(self, work: Work[Result], tries: int = 4) -> Result:
        try:
            async with self.transaction() as connection:
                result, callbacks = await connection.run_sync(collect_callbacks, work)
        except _LostRace:
            if tries == 1:
                raise
            return await self.write(work, tries - 1)
        for callback in callbacks:
            callback()
        return result

    @asynccontextmanager
    async def transaction(self, engine: AsyncEngine | None = None) -> AsyncIterator[AsyncConnection]:
        try:
            async with (engine or self._engine).begin() as connection:
                if self._is_pooled:
                    await connection.execute(text(f"SET LOCAL {_idle_limit()}"))
                yield connection
        except (DBAPIError, PoolTimeout, OSError, *_DRIVER_ERRORS) as error:
            if _state_of(error).startswith(_BAD_DATA):
                raise
            fault = _unavailable(error, _CAUSES)
            if _state_of(error) in (_DISK_FULL, _READ_ONLY):
                self._write_fault.note(fault)
            raise fault from error
        finally:
            on_progress.get()()

    async def end_frozen_transactions(self) -> None:
        """Runs until cancelled. The server's own limit misses a client that froze just after preparing a statement."""

        async def end() -> None:
            await asyncio.sleep(IDLE_TRANSACTION_SECONDS / 3)
            await self.read(lambda connection: connection.execute(_END_FROZEN, {"seconds": IDLE_TRANSACTION_SECONDS}))

        await repeat(end, 0)

    def ensure_writable(self, room: int = 0) -> None:
        self._write_fault.raise_if_recent()

    async def scrub(self) -> None:
        """The server's files are its operator's, and autovacuum's."""

    async def aclose(self) -> None:
        await self._engine.dispose()

    def _connect_for_the_pool(self) -> Any:
        """The form that SQLAlchemy gives for a connection of one's own making that takes its options."""
        connection = await_(self._connect())
        unnamed = {"prepared_statement_cache_size": 0, "prepared_statement_name_func": str}
        options = unnamed if self._is_pooled else {}
        driver: Any = self._engine.dialect.dbapi
        return driver.connect(async_creator_fn=lambda: asyncio.sleep(0, connection), **options)

    async def _connect(self) -> asyncpg.Connection:
        was_pooled = self._is_pooled
        connection = await self._open(statement_cache_size=0 if was_pooled else 100)
        try:
            # A pooler makes up the id that it greets a client with. Unlike a fetch, this prepares no statement.
            matches = await connection.execute(f"SELECT WHERE pg_backend_pid() = {connection.get_server_pid()}")
            if matches == "SELECT 1" and not was_pooled:
                keepalives = (f"{name} = {number}" for name, number in self._url.keepalives.items())
                await connection.execute(";".join(f"SET {one}" for one in (_idle_limit(), *keepalives)))
            elif not was_pooled:
                self._is_pooled = True
                await connection.close()
                return await self._connect()
        except BaseException:
            connection.terminate()
            raise
        return connection

    async def _open(self, statement_cache_size: int) -> asyncpg.Connection:
        try:
            return await asyncpg.connect(
                self._url.dsn,
                timeout=self._url.connect_seconds,
                command_timeout=self._statement_seconds,
                statement_cache_size=statement_cache_size,
            )
        except (OSError, asyncpg.PostgresError) as error:
            # Some are ValueErrors too, such as a certificate that cannot be verified.
            raise _unavailable(error, _CAUSES | _CAUSES_ON_CONNECTING) from error
        except ValueError:
            # The driver's words may quote a part of the password.
            raise SetupError(
                "RUNJURY_DATABASE_URL is not valid: check its port, its options and its escaping."
            ) from None


def _reconnect_if_read_only(failure: ExceptionContext) -> None:
    """After a failover, new connections lead to the new primary. The pool replaces each of its own at its next use."""
    if _state_of(failure.original_exception) == _READ_ONLY:
        failure.is_disconnect = True


def _idle_limit() -> str:
    return f"idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'"


def _state_of(error: BaseException) -> str:
    return getattr(getattr(error, "orig", error), "sqlstate", None) or ""


def _unavailable(error: Exception, causes: dict[str, str]) -> Unavailable:
    """The server's own words stay out: they may quote a conversation, and callers read these."""
    state = _state_of(error)
    name = f"{type(getattr(error, 'orig', error)).__name__} {state}".rstrip()
    cause = causes.get(state, "")
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = _UNVERIFIED
    elif isinstance(error, ConnectionError) and "SSL upgrade" in str(error):
        cause = _NO_TLS
    fault = _LostRace if state.startswith(_LOST_A_RACE) else Unavailable
    return fault(f"The database is not available ({name}). {cause}".rstrip())
