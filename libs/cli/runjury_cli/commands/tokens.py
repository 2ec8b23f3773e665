"""`runjury tokens`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.inputs import Yes, confirm, expiry_of, id_of
from runjury_cli.output import Printout, record, sentence, table

app = typer.Typer(
    name="tokens", no_args_is_help=True, help="Your personal tokens, which act as you wherever a key goes."
)


@app.command(cls=PersonCommand)
def create(
    ctx: ApiContext,
    name: Annotated[str, typer.Argument(help="What it is for.")],
    expires: Annotated[
        str, typer.Option(metavar="TIME", help="A time, 12h, or none. Not later than the token that you are using.")
    ] = "30d",
) -> Printout:
    """Make a token, and show it once."""
    return record(ctx.api.call("POST", "tokens", {"name": name, "expires_at": expiry_of(expires)}), secret="token")


@app.command("list", cls=PersonCommand)
def list_tokens(ctx: ApiContext) -> Printout:
    """Show your tokens."""
    return table(ctx.api.every("tokens"), "id name created_at expires_at")


@app.command(cls=PersonCommand)
def revoke(ctx: ApiContext, token: Annotated[str, typer.Argument(metavar="TOKEN_ID")], yes: Yes = False) -> Printout:
    """End a token."""
    path = ("tokens", id_of("TOK", token))
    confirm(f"Revoke {token}? Whatever uses it stops working.", yes)
    ctx.api.call("DELETE", path)
    return sentence(f"Revoked {token}.")
