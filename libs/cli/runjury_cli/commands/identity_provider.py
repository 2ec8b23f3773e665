"""`runjury identity-provider`."""

from typing import Annotated

import typer

import runjury
from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.inputs import Yes, confirm, listed, secret
from runjury_cli.output import Printout, record, sentence

app = typer.Typer(
    name="identity-provider", no_args_is_help=True, help="Where your organization's people sign in with OpenID Connect."
)
_PATH = "identity-provider"


@app.command(cls=PersonCommand)
def show(ctx: ApiContext) -> Printout:
    """Show the provider."""
    return record(ctx.api.get(_PATH))


@app.command("set", cls=PersonCommand)
def set_provider(
    ctx: ApiContext,
    issuer: Annotated[str | None, typer.Option(metavar="URL", help="Such as https://id.example.com.")] = None,
    client_id: Annotated[str | None, typer.Option(metavar="ID", help="As the provider knows Runjury.")] = None,
    client_secret: Annotated[
        bool | None, typer.Option(help="Ask for it or read it from standard input, or remove it.")
    ] = None,
    redirect_uris: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Where people may be sent back to, besides loopback.")
    ] = None,
    viewer_domains: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Anybody with an address there may sign in as a viewer.")
    ] = None,
    assume_verified: Annotated[bool | None, typer.Option(help="For a provider without `email_verified`.")] = None,
) -> Printout:
    """Set the provider, or change it. What is left out stays."""
    try:
        spec = {name: value for name, value in ctx.api.get(_PATH).items() if name != "has_client_secret"}
    except runjury.Refused as refusal:
        if refusal.problem.status != 404:
            raise
        spec = {}
    changes = {
        "issuer": issuer,
        "client_id": client_id,
        "redirect_uris": listed(redirect_uris),
        "viewer_domains": listed(viewer_domains),
        "assume_verified": assume_verified,
    }
    spec |= {name: value for name, value in changes.items() if value is not None}
    if client_secret is not None:
        spec["client_secret"] = secret("Client secret") if client_secret else None
    return record(ctx.api.call("PUT", _PATH, spec))


@app.command(cls=PersonCommand)
def test(ctx: ApiContext) -> Printout:
    """Call the provider, and say what would stop a sign-in."""
    found = ctx.api.call("POST", (_PATH, "test"))
    if not found["works"]:
        raise runjury.Unavailable(found["detail"])
    return sentence(found["detail"], found)


@app.command(cls=PersonCommand)
def remove(ctx: ApiContext, yes: Yes = False) -> Printout:
    """Stop signing in with OpenID Connect."""
    confirm(f"Remove {ctx.api.get(_PATH)['issuer']}? People without a password can then not sign in.", yes)
    ctx.api.call("DELETE", _PATH)
    return sentence("Removed the identity provider.")
