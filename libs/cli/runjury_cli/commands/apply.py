"""`runjury apply`: store a suite file's models, agents and evaluations."""

import os
from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.options import DEFAULT_DATA, Data, SuitePath, refuse_together


def apply(
    file: SuitePath,
    data: Data = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A deployment; by default RUNJURY_URL. The key is read from RUNJURY_API_KEY."),
    ] = None,
) -> None:
    """Store a suite file's models, agents and evaluations, and show what changed."""
    import uvloop

    from runjury.client import AsyncClient
    from runjury.suite.file import read_suite
    from runjury_cli.applying import apply_and_warn
    from runjury_contracts.suite import Applied

    refuse_together("--server", server, {"--data": data})
    if server is None and data is None:
        server = os.environ.get("RUNJURY_URL") or None
    folder: Path = data or DEFAULT_DATA
    suite = read_suite(file)

    async def send() -> Applied:
        async with AsyncClient.local(folder) if server is None else AsyncClient(server) as client:
            return await apply_and_warn(client, suite)

    applied = uvloop.run(send())
    groups = {"model": applied.models, "agent": applied.agents, "evaluation": applied.evaluations}
    for noun, items in groups.items():
        for item in items:
            version = f" (version {item.version})" if item.version else ""
            typer.echo(f"{item.change:<9}  {noun:<10}  {item.identifier}{version}")
    changed = sum(item.change != "unchanged" for items in groups.values() for item in items)
    typer.echo(f"{changed or 'Nothing'} changed {f'on {server}' if server else f'in {folder}'}.")
