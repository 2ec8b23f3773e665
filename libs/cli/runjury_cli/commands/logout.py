"""`runjury logout`."""

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.commands.login import revoke_token
from runjury_cli.output import Printout, sentence

app = typer.Typer()


@app.command(cls=PersonCommand)
def logout(ctx: ApiContext) -> Printout:
    """Revoke the token that `login` kept for this server, and remove it from this machine."""
    from runjury.credentials import forget_token, stored_token
    from runjury_base.problems import Unavailable

    address = str(ctx.api.home)
    if not (token := stored_token(address)):
        return sentence(f"You are not signed in to {address}.")
    forget_token(address)
    try:
        revoke_token(address, token)
    except Unavailable as error:
        raise Unavailable(f"{error} The token was removed here, but not revoked: see `runjury tokens list`.") from None
    return sentence(f"Signed out of {address}.")
