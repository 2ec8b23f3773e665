"""The SDK's client for a command, on the server or the data folder that its flags name."""

import os
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TypeVar

import uvloop

from runjury.client import AsyncClient
from runjury_cli.options import DEFAULT_DATA, refuse_together
from runjury_contracts.runs.runs import Report
from runjury_kit.settings import SetupError

Result = TypeVar("Result")


def home_of(data: Path | None, server: str | None) -> Path | str:
    """A server's address or a data folder: the one that a flag names, else RUNJURY_URL, else the default folder."""
    refuse_together("--server", server, {"--data": data})
    return server if server is not None else data or os.environ.get("RUNJURY_URL") or DEFAULT_DATA


def existing_home(data: Path | None, server: str | None, advice: str) -> Path | str:
    """As `home_of`, for a command that reads what a new data folder would not hold."""
    home = home_of(data, server)
    if isinstance(home, Path) and not home.exists():
        raise SetupError(f"There is no data folder {home}. {advice}")
    return home


def home_of_runs(data: Path | None, server: str | None) -> Path | str:
    return existing_home(data, server, "Say where the run is, with --data or --server.")


def client_at(home: Path | str) -> AbstractAsyncContextManager[AsyncClient]:
    return AsyncClient.local(home) if isinstance(home, Path) else AsyncClient(home)


def call_client(home: Path | str, work: Callable[[AsyncClient], Awaitable[Result]]) -> Result:
    """Open a client, await `work` with it, and close it. Blocks."""

    async def connected() -> Result:
        async with client_at(home) as client:
            return await work(client)

    return uvloop.run(connected())


async def stored_report(client: AsyncClient, run_id: str) -> Report:
    """A run's report. The run is fetched first, so that a wrong address fails at once and is not waited for."""
    return await client.report((await client.run(run_id)).id)
