"""`runjury people`."""

from enum import StrEnum
from typing import Annotated

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.inputs import Yes, confirm, secret
from runjury_cli.output import Printout, record, sentence, table

app = typer.Typer(name="people", no_args_is_help=True, help="The admins and viewers of your organization.")
Who = Annotated[str, typer.Argument(help="A mail address, or an id.")]


class Role(StrEnum):
    ADMIN = "admin"
    VIEWER = "viewer"


@app.command(cls=PersonCommand)
def add(
    ctx: ApiContext,
    email: Annotated[str, typer.Argument(help="Their mail address.")],
    role: Annotated[Role, typer.Option(help="A viewer only reads.")] = Role.VIEWER,
    password: Annotated[bool, typer.Option(help="Ask for one. Without, they sign in with OpenID Connect.")] = True,
) -> Printout:
    """Add somebody. Their password is asked for, or read from standard input."""
    spec = {"email": email, "role": role, "password": secret("Their password", new=True) if password else None}
    return record(ctx.api.call("POST", "people", spec))


@app.command("list", cls=PersonCommand)
def list_people(ctx: ApiContext) -> Printout:
    """Show everybody."""
    return table(ctx.api.every("people"), "id email role has_password signed_in_at")


@app.command(cls=PersonCommand)
def show(ctx: ApiContext, person: Who) -> Printout:
    """Show one."""
    return record(ctx.api.get(("people", person)))


@app.command(cls=PersonCommand)
def set_role(ctx: ApiContext, person: Who, role: Role) -> Printout:
    """Make somebody an admin or a viewer."""
    return record(ctx.api.call("PUT", ("people", person, "role"), {"role": role}))


@app.command(cls=PersonCommand)
def set_password(ctx: ApiContext, person: Who) -> Printout:
    """Give somebody a new password, which ends their sessions and tokens."""
    changed = ctx.api.call("PUT", ("people", person, "password"), {"password": secret("Their password", new=True)})
    return sentence(f"{changed['email']} has a new password.", changed)


@app.command(cls=PersonCommand)
def remove(ctx: ApiContext, person: Who, yes: Yes = False) -> Printout:
    """Remove somebody. Their sessions and tokens end, and the keys that they made go on working."""
    found = ctx.api.get(("people", person))
    confirm(f"Remove {found['email']} from {found['organization']}?", yes)
    ctx.api.call("DELETE", ("people", found["id"]))
    return sentence(f"Removed {found['email']}.", found)
