"""`runjury dead-letters`: the records that a service could not handle.

These commands work on the database directly, so they need no key and no running service.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from runjury_cli.exits import say
from runjury_cli.options import Data

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from runjury_kit.bus.dead_letters import DeadLetters

Found = TypeVar("Found")
Ids = Annotated[list[str] | None, typer.Argument(metavar="ID...", help="Dead letters, as `list` shows them.")]
All = Annotated[bool, typer.Option("--all", help="Every dead letter.")]

app = typer.Typer(name="dead-letters", help="List, replay or discard the records that a service could not handle.")


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, data: Data = None) -> None:
    context.obj = data
    if context.invoked_subcommand is None:
        list_letters(context)


@app.command("list")
def list_letters(
    context: typer.Context,
    data: Data = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most to show for each service.")] = 100,
) -> None:
    """Show the newest, with their reasons and origins."""
    found = _in_every_service(data or context.obj, lambda letters, connection: letters.newest(connection, limit))
    for letter in found:
        state = "  (replay requested)" if letter.replay else ""
        typer.echo(f"{letter.id}  {letter.created_at:%Y-%m-%d %H:%M:%S}Z  {letter.service}  {letter.origin}{state}")
        say(f"    {letter.reason}")
    if not found:
        typer.echo("There are no dead letters.")


@app.command()
def replay(context: typer.Context, ids: Ids = None, everything: All = False, data: Data = None) -> None:
    """Have their service handle them again. One that fails again stays, with the new reason."""
    chosen = _chosen(ids, everything)
    done = _in_every_service(
        data or context.obj, lambda letters, connection: letters.request_replay(connection, chosen)
    )
    typer.echo(f"{len(done)} will be replayed within seconds, or when their service next starts.")
    _refuse_unknown(chosen, done)


@app.command()
def discard(context: typer.Context, ids: Ids = None, everything: All = False, data: Data = None) -> None:
    """Delete them for good."""
    chosen = _chosen(ids, everything)
    done = _in_every_service(data or context.obj, lambda letters, connection: letters.discard(connection, chosen))
    typer.echo(f"{len(done)} discarded.")
    _refuse_unknown(chosen, done)


def _chosen(ids: list[str] | None, everything: bool) -> list[str] | None:
    if bool(ids) == everything:
        raise typer.BadParameter("give either the ids of dead letters, or --all")
    return ids or None


def _refuse_unknown(chosen: Sequence[str] | None, done: Sequence[str]) -> None:
    from runjury_base.problems import not_found

    if unknown := sorted(set(chosen or ()) - set(done)):
        raise not_found("dead letter", unknown[0])


def _in_every_service(data: Path | None, work: Callable[["DeadLetters", "Connection"], list[Found]]) -> list[Found]:
    from runjury_cli.databases import Databases
    from runjury_kit.bus.dead_letters import DeadLetters
    from runjury_kit.service import SERVICES, schema_of

    databases = Databases(data)
    return [one for name in SERVICES for one in databases.write(name, partial(work, DeadLetters(schema_of(name))))]
