"""`runjury alerts`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.output import Printout, table

app = typer.Typer()


@app.command(cls=ApiCommand)
def alerts(
    ctx: ApiContext,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's.")] = None,
    limit: Newest = 50,
) -> Printout:
    """Show recent notices, whether or not there was anywhere to send them."""
    return table(ctx.api.every("alerts", limit, agent=agent), "created_at kind title run")
