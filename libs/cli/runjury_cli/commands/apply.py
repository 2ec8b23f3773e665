"""`runjury apply`: publish a suite file's models, agents and evaluations."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.exits import say, warn
from runjury_cli.options import Data, Server, SuitePath
from runjury_contracts.runs.words import count

app = typer.Typer()


@app.command()
def apply(
    file: SuitePath,
    force: Annotated[bool, typer.Option("--force", help="Also undo what was added or edited on the server.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing, and show what would change.")] = False,
    data: Data = None,
    server: Server = None,
) -> None:
    """Publish a suite file's models, agents and evaluations, and show what changed."""
    from runjury.suite.file import read_suite
    from runjury_cli.clients import call_client, home_of
    from runjury_contracts.evaluations.suites import SECTIONS

    home = home_of(data, server)
    suite = read_suite(file)
    applied = call_client(home, lambda client: client.apply(suite, force=force, dry_run=dry_run))
    warn(suite, applied.warnings)
    changed = 0
    for section in SECTIONS:
        for item in getattr(applied, section):
            changed += item.change != "unchanged"
            version = f" (version {item.version})" if item.version else ""
            typer.echo(f"{item.change:<9}  {section.removesuffix('s'):<10}  {item.identifier}{version}")
            for one in applied.differences:
                if (one.section, one.identifier) == (section, item.identifier):
                    undoes = "  (undoes a change on the server)" if one.undoes else ""
                    say(f"  {one.change:<7}  {one.part}{undoes}")
    where = f"in {home}" if isinstance(home, Path) else f"on {home}"
    typer.echo(f"{changed or 'Nothing'} {'would change' if dry_run else 'changed'} {where}.")
    if undone := sum(one.undoes for one in applied.differences):
        typer.echo(f"That would undo {count(undone, 'change')} on the server, so it needs --force.")
