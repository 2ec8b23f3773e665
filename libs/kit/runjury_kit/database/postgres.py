"""PostgreSQL, with one schema for each service."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import partial

import asyncpg
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from runjury_base.problems import Unavailable
from runjury_kit.database import Result, Work, collect_callbacks
from runjury_kit.settings import Settings, SetupError

# SQLSTATE classes. Only these are the fault of the data; any other failure may pass, and is never dead-lettered.
_BAD_DATA = ("22", "23", "54")
_LOST_A_RACE = ("40",)
_DRIVER_ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
IDLE_TRANSACTION_SECONDS = 30
"""The server ends a transaction that stands still for this long. A frozen process would keep its locks for good."""
on_progress: ContextVar[Callable[[], None]] = ContextVar("on_progress", default=lambda: None)
"""Is called whenever a transaction of the current context has ended, however it did."""


class _LostRace(Unavailable):
    """A deadlock victim, which may succeed at once."""


async def _connect(url: str, statement_seconds: float | None) -> asyncpg.Connection:
    try:
        connection = await asyncpg.connect(url, timeout=5, command_timeout=statement_seconds)
    except OSError:
        # Some are ValueErrors too, such as a certificate that cannot be verified.
        raise
    except ValueError:
        # The driver's words may quote a part of the password.
        raise SetupError("RUNJURY_DATABASE_URL is not valid: check its port, its options and its escaping.") from None
    await connection.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'")
    return connection


class PostgresDatabase:
    def __init__(self, settings: Settings, schema: str, *, timeouts: bool = True) -> None:
        """A statement that takes too long counts as an outage, unless `timeouts` are off, as a migration needs."""
        scheme, _, rest = settings.require("database_url").partition("://")
        if scheme.partition("+")[0] not in ("postgres", "postgresql"):
            raise SetupError("RUNJURY_DATABASE_URL must start with postgresql://.")
        # asyncpg reads the address itself, so that libpq's options such as `sslmode` work as operators know them.
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=partial(
                _connect, f"postgresql://{rest}", settings.database_timeout_seconds if timeouts else None
            ),
            pool_size=settings.database_connections,
            max_overflow=0,
            pool_pre_ping=True,
            hide_parameters=True,
            execution_options={"schema_translate_map": {None: schema}},
        )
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
                yield connection
        except (DBAPIError, PoolTimeout, OSError, *_DRIVER_ERRORS) as error:
            cause = getattr(error, "orig", error)
            state = getattr(cause, "sqlstate", None) or ""
            if state.startswith(_BAD_DATA):
                raise
            fault = _LostRace if state.startswith(_LOST_A_RACE) else Unavailable
            raise fault(f"The database is not available ({type(cause).__name__} {state}".rstrip() + ").") from error
        finally:
            on_progress.get()()

    async def scrub(self) -> None:
        """The server's files are its operator's, and autovacuum's."""

    async def aclose(self) -> None:
        await self._engine.dispose()
