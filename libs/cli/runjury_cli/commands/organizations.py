"""`runjury organizations`: the roots of the tree, which are the operator's.

These commands work on the database directly, so they need no key and no running service.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from runjury_cli.inputs import usage_error
from runjury_cli.options import Data

if TYPE_CHECKING:
    from runjury_contracts.access.organizations import ChildOrganization
    from runjury_kit.transport import Document
    from runjury_registry.tenant import Tenant

Result = TypeVar("Result")
Capabilities = Annotated[
    str, typer.Option(help="Of agents, evaluations and threads, separated by commas. Or none.", metavar="LIST")
]

app = typer.Typer(
    name="organizations",
    no_args_is_help=True,
    help="On the database: root organizations, and locked-out people. An admin uses `children`.",
)


@app.command("list")
def list_organizations(data: Data = None) -> None:
    """Show every organization with the capabilities that are on."""
    from runjury_registry.organizations import store

    for organization in _in_registry(data, "", store.everything):
        _show(organization)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Its identifier, which cannot be changed.")],
    admin: Annotated[str, typer.Option(help="Its first admin's mail address.", metavar="EMAIL")],
    capabilities: Capabilities = "agents,evaluations,threads",
    data: Data = None,
) -> None:
    """Make a root organization, and print its first admin's password."""
    from runjury_contracts.access.organizations import OrganizationSpec
    from runjury_registry.organizations import bootstrap

    password, password_hash = _new_password()
    first = {"email": admin, "password": password}
    spec = _checked(OrganizationSpec, name=name, admin=first, capabilities=_listed(capabilities))
    _show(_in_registry(data, spec.name, lambda tenant: bootstrap.create_root(tenant, spec, password_hash)))
    _show_password(spec.admin.email, password)


@app.command()
def allow(
    root: Annotated[str, typer.Argument(help="A root organization.")], capabilities: Capabilities, data: Data = None
) -> None:
    """Set a root's ceiling. Narrowing reaches all below it within seconds."""
    from runjury_contracts.access.organizations import Ceiling
    from runjury_registry.organizations import bootstrap

    ceiling = _checked(Ceiling, capabilities=_listed(capabilities))
    _show(_in_registry(data, root, lambda tenant: bootstrap.set_ceiling(tenant, ceiling.capabilities)))


@app.command()
def reset_password(
    email: Annotated[str, typer.Argument(help="The person's mail address.")],
    organization: Annotated[str, typer.Option(help="Any organization, by its identifier.")] = "default",
    data: Data = None,
) -> None:
    """Print a new password for somebody, and end their sessions and personal tokens."""
    from runjury_registry.organizations import bootstrap

    password, password_hash = _new_password()
    person = _in_registry(data, organization, lambda tenant: bootstrap.reset_password(tenant, email, password_hash))
    _show_password(person.email, password)


def _listed(capabilities: str) -> list[str]:
    return [] if capabilities == "none" else capabilities.replace(",", " ").split()


def _checked(shape: type["Document"], **fields: object) -> "Document":
    from pydantic import ValidationError

    from runjury_base.field_errors import explain
    from runjury_base.problems import invalid

    try:
        return shape.model_validate(fields)
    except ValidationError as failure:
        raise invalid(*(explain(error, shape) for error in failure.errors())) from None


def _new_password() -> tuple[str, str]:
    """A password and its hash. It is generated and not asked for, so that it is in no shell history."""
    import asyncio
    import secrets

    from pydantic import SecretStr

    from runjury_registry.people import passwords

    password = secrets.token_urlsafe(18)
    return password, asyncio.run(passwords.hashed(SecretStr(password)))


def _show(organization: "ChildOrganization") -> None:
    on = [name for name in organization.capabilities if name not in organization.off]
    typer.echo(f"{organization.identifier}  {','.join(on) or 'none'}")


def _show_password(email: str, password: str) -> None:
    typer.echo(f"The password of {email}, which is shown only this once: {password}")


def _in_registry(data: Path | None, organization: str, work: Callable[["Tenant"], Result]) -> Result:
    from sqlalchemy import Connection

    from runjury_cli.databases import Databases
    from runjury_kit.bus.outbox import Outbox
    from runjury_kit.database.migrations import is_up_to_date
    from runjury_kit.database.statements import lock
    from runjury_registry.tables import schema
    from runjury_registry.tenant import Tenant

    databases = Databases(data)
    keyring = databases.keyring()

    def as_tenant(connection: Connection) -> Result:
        if not is_up_to_date(connection, schema):
            raise usage_error(databases.out_of_date)
        lock(connection, "registry", organization)
        return work(Tenant(connection, organization, keyring, databases.settings.limits, Outbox(schema.outbox)))

    return databases.write("registry", as_tenant)
