"""`runjury settings`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext
from runjury_cli.inputs import Yes, confirm, given, usage_error
from runjury_cli.output import Printout, record

app = typer.Typer(name="settings", no_args_is_help=True, help="Your organization's retention period and default judge.")


@app.command(cls=ApiCommand)
def show(ctx: ApiContext) -> Printout:
    """Show the settings."""
    return record(ctx.api.get("settings"))


@app.command(cls=ApiCommand)
def change(
    ctx: ApiContext,
    retention_days: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How long the content of turns is kept.")
    ] = None,
    default_judge: Annotated[str | None, typer.Option(metavar="NAME", help="A model, or none.")] = None,
    publish_outcomes: Annotated[bool | None, typer.Option(help="On the organization's own Kafka topic.")] = None,
    yes: Yes = False,
) -> Printout:
    """Change settings. What is left out stays. A shorter retention is confirmed first."""
    changes = given(retention_days=retention_days, default_judge=default_judge, publish_outcomes=publish_outcomes)
    if not changes:
        raise usage_error("Say what to change: --retention-days, --default-judge or --publish-outcomes.")
    before = ctx.api.get("settings")
    if retention_days and retention_days < before["retention_days"]:
        confirm(f"On {ctx.api.home}, erase the content of all turns once they are {retention_days} days old?", yes)
    return record(ctx.api.call("PUT", "settings", before | changes))
