"""`runjury sessions`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.showing import Shown, said, table
from runjury_cli.values import id_of

app = typer.Typer(help="Where you are signed in by other programs. `login` keeps a token instead.")


@app.command("list", cls=PersonCommand)
def list_sessions(ctx: ApiContext) -> Shown:
    """Show your sessions."""
    return table(ctx.api.every("sessions"), "id created_at expires_at")


@app.command(cls=PersonCommand)
def end(ctx: ApiContext, session: Annotated[str, typer.Argument(metavar="SESSION_ID")]) -> Shown:
    """Sign a session out."""
    ctx.api.call("DELETE", ("sessions", id_of("TOK", session)))
    return said(f"Ended {session}.")
