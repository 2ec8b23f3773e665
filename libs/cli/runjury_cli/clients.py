"""Where a command other than `run` finds what is stored."""

import os
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from runjury.client import AsyncClient
from runjury_cli.options import DEFAULT_DATA, refuse_together
from runjury_contracts.runs.runs import Report
from runjury_kit.settings import SetupError


def home_of(data: Path | None, server: str | None) -> Path | str:
    """A server's address or a data folder: the one that a flag names, else RUNJURY_URL, else the default folder."""
    refuse_together("--server", server, {"--data": data})
    return server if server is not None else data or os.environ.get("RUNJURY_URL") or DEFAULT_DATA


def client_at(home: Path | str) -> AbstractAsyncContextManager[AsyncClient]:
    return AsyncClient.local(home) if isinstance(home, Path) else AsyncClient(home)


def client_of_runs(data: Path | None, server: str | None) -> AbstractAsyncContextManager[AsyncClient]:
    """For a command that is given a run's id, which a new data folder would not hold."""
    home = home_of(data, server)
    if isinstance(home, Path) and not home.exists():
        raise SetupError(f"There is no data folder {home}. Say where the run is, with --data or --server.")
    return client_at(home)


async def stored_report(client: AsyncClient, run_id: str) -> Report:
    """The run is asked for first: a report is waited for while the server is away, and a wrong address must not be."""
    return await client.report((await client.run(run_id)).id)
