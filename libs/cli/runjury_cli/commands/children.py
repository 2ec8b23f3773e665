"""`runjury children`: an admin's view of the tree, by the API. The roots are made with `runjury organizations`."""

import shlex
from typing import Annotated

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.exits import tell
from runjury_cli.inputs import Yes, confirm, listed, secret
from runjury_cli.output import Printout, record, table

app = typer.Typer(
    name="children", no_args_is_help=True, help="The organizations directly below yours, and their capabilities."
)
Child = Annotated[str, typer.Argument(help="Its name or its identifier.")]
_CAPABILITIES = "Of agents, evaluations and threads. Or none."


@app.command(cls=PersonCommand)
def create(
    ctx: ApiContext,
    name: Annotated[str, typer.Argument(help="Its identifier is yours, two hyphens and this.")],
    admin: Annotated[str, typer.Option(metavar="EMAIL", help="Its first admin's mail address.")],
    capabilities: Annotated[
        list[str] | None, typer.Option(metavar="LIST", show_default="all of yours", help=_CAPABILITIES)
    ] = None,
) -> Printout:
    """Make an organization below yours. Its admin's password is asked for, or read from standard input."""
    first = {"email": admin, "password": secret("Its admin's password", new=True)}
    spec = {"name": name, "admin": first, "capabilities": listed(capabilities)}
    made = ctx.api.call("POST", "organizations", spec)
    login = shlex.join(["--server", str(ctx.api.home), "--organization", made["identifier"], "--email", admin])
    tell(f"Its admin signs in with: runjury login {login}")
    return record(made)


@app.command("list", cls=PersonCommand)
def list_children(ctx: ApiContext) -> Printout:
    """Show each with the capabilities that it was given, and those that are off."""
    children = ctx.api.every("organizations")
    rows = [child | {"off": list(child["off"])} for child in children["items"]]
    return table(children, "identifier capabilities off created_at", rows)


@app.command(cls=PersonCommand)
def show(ctx: ApiContext, child: Child) -> Printout:
    """Show one, with who can switch on what is off."""
    return record(ctx.api.get(("organizations", child)))


@app.command(cls=PersonCommand)
def allow(
    ctx: ApiContext,
    child: Child,
    capabilities: Annotated[list[str], typer.Option(metavar="LIST", help=_CAPABILITIES)],
    yes: Yes = False,
) -> Printout:
    """Set all of its capabilities. Narrowing is confirmed first, and reaches all below it within seconds."""
    found = ctx.api.get(("organizations", child))
    allowed = listed(capabilities) or []
    if lost := [name for name in found["capabilities"] if name not in allowed]:
        confirm(f"Switch off {', '.join(lost)} for {found['identifier']} and all below it?", yes)
    ceiling = {"capabilities": allowed}
    return record(ctx.api.call("PUT", ("organizations", child, "capabilities"), ceiling))
