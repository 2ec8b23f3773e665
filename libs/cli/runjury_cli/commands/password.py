"""`runjury password`."""

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.inputs import secret
from runjury_cli.output import Printout, sentence

app = typer.Typer()


@app.command(cls=PersonCommand)
def password(ctx: ApiContext) -> Printout:
    """Change your password, which ends your other sessions and tokens. It reads the current one, then the new one."""
    change = {"current_password": secret("Current password"), "password": secret("New password", new=True)}
    person = ctx.api.call("PUT", ("me", "password"), change)
    return sentence("Your password is changed, and your other sessions and tokens have ended.", person)
