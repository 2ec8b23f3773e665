"""`runjury login`, `logout`, `whoami` and `password`."""

import os
import socket
import sys
from contextlib import suppress
from typing import Annotated

import typer

import runjury
from runjury_cli.api import ApiCommand, ApiContext, BlockingApi, PersonCommand
from runjury_cli.exits import tell
from runjury_cli.inputs import expiry_of, secret, usage_error
from runjury_cli.options import refuse_together
from runjury_cli.output import Json, Printout, record, sentence

app = typer.Typer()


@app.command(cls=PersonCommand)
def login(
    ctx: ApiContext,
    email: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Asked for if it is left out.")] = None,
    organization: Annotated[
        str, typer.Option(metavar="NAME", help="Its whole identifier, such as default--payments.")
    ] = "default",
    openid: Annotated[bool, typer.Option("--openid", help="Sign in at the identity provider, in a browser.")] = False,
    browser: Annotated[bool, typer.Option(help="With --openid: open the page, or only print its address.")] = True,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="With --openid: the port that the browser returns to.")
    ] = 0,
    expires: Annotated[str, typer.Option(metavar="TIME", help="When the token ends: a time, 12h, or none.")] = "90d",
) -> Printout:
    """Sign in, and keep a personal token for this server. The password is asked for, or read from standard input."""
    from runjury.credentials import file_of, store_token, stored_token
    from runjury_contracts.access.openid import is_loopback

    refuse_together("--openid", openid or None, {"--email": email})
    address = str(ctx.api.home)
    expires_at = expiry_of(expires)
    earlier = stored_token(address)
    if not (address.lower().startswith("https:") or is_loopback(address)):
        tell(f"warning: {address} is not https, so what you send can be read on the way.")
    with BlockingApi(address, "") as anonymous:
        if openid:
            from runjury_cli.openid import sign_in

            session = sign_in(anonymous, organization, port, open_browser=browser)
        else:
            session = _with_password(anonymous, organization, email)
    with BlockingApi(address, session["token"]) as person:
        try:
            name = f"runjury login on {socket.gethostname()[:100]}"
            token = person.call("POST", "tokens", {"name": name, "expires_at": expires_at})
            store_token(address, token.pop("token"))
        finally:
            with suppress(runjury.Refused, runjury.Unavailable):
                person.call("DELETE", ("sessions", "current"))
    with suppress(runjury.Refused, runjury.Unavailable):
        _revoke(address, earlier)
    if os.environ.get("RUNJURY_API_KEY"):
        tell("warning: RUNJURY_API_KEY is set. Commands use that key instead of this login until you unset it.")
    if not os.environ.get("RUNJURY_URL"):
        tell(f"Set RUNJURY_URL={address}, or give each command --server.")
    who = "{email}, {role} of {organization}".format(**session["person"])
    return sentence(f"Signed in as {who}. The token is in {file_of(address)}.", {**token, "person": session["person"]})


def _with_password(anonymous: BlockingApi, organization: str, email: str | None) -> Json:
    if email is None and not sys.stdin.isatty():
        raise usage_error("Give --email, or --openid.")
    asked = {"email": email or typer.prompt("Mail address", err=True), "organization": organization}
    try:
        return anonymous.call("POST", "sessions", asked | {"password": secret("Password")})
    except runjury.Refused as refusal:
        if refusal.problem.status != 401:
            raise
        whole = "--organization takes the whole identifier, such as default--payments."
        raise usage_error(f"{refusal} You named the organization {organization!r}; {whole}") from None


def _revoke(address: str, token: str) -> None:
    if token:
        try:
            with BlockingApi(address, token) as holder:
                holder.call("DELETE", ("tokens", "current"))
        except runjury.Refused as refusal:
            # It has ended already.
            if refusal.problem.status not in (401, 404):
                raise


@app.command(cls=PersonCommand)
def logout(ctx: ApiContext) -> Printout:
    """Revoke the token that `login` kept for this server, and remove it from this machine."""
    from runjury.credentials import forget_token, stored_token

    address = str(ctx.api.home)
    if not (token := stored_token(address)):
        return sentence(f"You are not signed in to {address}.")
    forget_token(address)
    try:
        _revoke(address, token)
    except runjury.Unavailable as error:
        left = "The token was removed here, but not revoked: see `runjury tokens list`."
        raise runjury.Unavailable(f"{error} {left}") from None
    return sentence(f"Signed out of {address}.")


@app.command(cls=ApiCommand)
def whoami(ctx: ApiContext) -> Printout:
    """Show which key or person you are, and what you may do."""
    me = ctx.api.get("me")
    states = {
        name: "on" if state["on"] else f"off; ask {state['switched_on_by']}"
        for name, state in me["capabilities"].items()
    }
    known = {name: value for name, value in me.items() if value is not None or name == "agents"}
    return Printout(me, record({"at": str(ctx.api.home), **known, "capabilities": states}).lines)


@app.command(cls=PersonCommand)
def password(ctx: ApiContext) -> Printout:
    """Change your password, which ends your other sessions and tokens. It reads the current one, then the new one."""
    change = {"current_password": secret("Current password"), "password": secret("New password", new=True)}
    person = ctx.api.call("PUT", ("me", "password"), change)
    return sentence("Your password is changed, and your other sessions and tokens have ended.", person)
