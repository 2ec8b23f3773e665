"""`runjury apply`: publish a suite file's models, agents and evaluations."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.options import Data, Server, SuitePath


def apply(
    file: SuitePath,
    force: Annotated[bool, typer.Option("--force", help="Also undo what was added or edited on the server.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing, and show what would change.")] = False,
    data: Data = None,
    server: Server = None,
) -> None:
    """Publish a suite file's models, agents and evaluations, and show what changed."""
    import uvloop

    from runjury.suite.file import read_suite
    from runjury_cli.applying import describe, warn
    from runjury_cli.clients import client_at, home_of
    from runjury_contracts.evaluations.suites import Applied

    home = home_of(data, server)
    suite = read_suite(file)

    async def send() -> Applied:
        async with client_at(home) as client:
            return await client.apply(suite, force=force, dry_run=dry_run)

    applied = uvloop.run(send())
    warn(suite, applied.warnings)
    for line in describe(applied, f"{'in' if isinstance(home, Path) else 'on'} {home}", dry_run=dry_run):
        typer.echo(line)
