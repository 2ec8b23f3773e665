"""`runjury sessions`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.inputs import id_of
from runjury_cli.output import Printout, sentence, table

app = typer.Typer(
    name="sessions",
    no_args_is_help=True,
    help="Where you are signed in by other programs. `login` keeps a token instead.",
)


@app.command("list", cls=PersonCommand)
def list_sessions(ctx: ApiContext) -> Printout:
    """Show your sessions."""
    return table(ctx.api.every("sessions"), "id created_at expires_at")


@app.command(cls=PersonCommand)
def end(ctx: ApiContext, session: Annotated[str, typer.Argument(metavar="SESSION_ID")]) -> Printout:
    """Sign a session out."""
    ctx.api.call("DELETE", ("sessions", id_of("TOK", session)))
    return sentence(f"Ended {session}.")
