"""`runjury erasures`."""

import typer

from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.output import Printout, table

app = typer.Typer()


@app.command(cls=ApiCommand)
def erasures(ctx: ApiContext, limit: Newest = 50) -> Printout:
    """Show erasures, newest first, with the services that have yet to finish."""
    listed = ctx.api.every("erasures", limit or None)
    rows = ctx.api.with_names(listed["items"], "requested_by")
    return table(listed, "id kind status requested_at requested_by waiting_for", rows)
