"""What the operator does straight on the database: the first key and admin, roots, and lost passwords."""

from collections.abc import Collection
from functools import partial

from pydantic import ValidationError

from runjury_base.field_errors import explain
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION, Capability
from runjury_contracts.access.organizations import ChildOrganization, FirstAdmin, OrganizationSpec
from runjury_contracts.access.people import Person
from runjury_kit.loops import until_available
from runjury_kit.settings import Settings, SetupError
from runjury_registry.keys import store as keys
from runjury_registry.organizations import store
from runjury_registry.people import passwords
from runjury_registry.people import store as people
from runjury_registry.tenant import Registry, Tenant


async def bootstrap(registry: Registry, settings: Settings) -> None:
    def first_rows(tenant: Tenant) -> None:
        store.create(tenant)
        if token := settings.bootstrap_key:
            first_key(tenant, token.get_secret_value().strip())

    await until_available(partial(registry.change, DEFAULT_ORGANIZATION, first_rows))
    # Embedded, this is left to `serve`: nobody signs in to `runjury run`, which must start quickly.
    if settings.bootstrap_admin and not registry.context.embedded:
        await until_available(partial(first_admin, registry, settings.require("bootstrap_admin")))


def first_key(tenant: Tenant, token: str) -> bool:
    """Make the first key unless there has been one, and say whether it was made."""
    if first := keys.bootstrap(tenant, token):
        tenant.log("create_key", key="bootstrap")
    return first


async def first_admin(registry: Registry, credentials: str) -> bool:
    """Make an admin from `email:password` unless there is one, and say whether it was made."""
    # The last admin is never removed, so this happens once.
    if await registry.read(DEFAULT_ORGANIZATION, people.admins):
        return False
    email, _, password = credentials.rstrip("\r\n").partition(":")
    try:
        admin = FirstAdmin.model_validate({"email": email, "password": password})
    except ValidationError as failure:
        reason = explain(failure.errors()[0], FirstAdmin)
        raise SetupError(f"RUNJURY_BOOTSTRAP_ADMIN must be email:password ({reason}).") from None
    password_hash = await passwords.hashed(admin.password)

    def create(tenant: Tenant) -> bool:
        if people.admins(tenant):
            return False
        person = people.create(tenant, admin.email, "admin", password_hash)
        tenant.log("create_person", person=person.id)
        return True

    return await registry.change(DEFAULT_ORGANIZATION, create)


def create_root(tenant: Tenant, spec: OrganizationSpec, password_hash: str) -> ChildOrganization:
    root = store.create_child(tenant, None, spec, password_hash)
    tenant.log("create_organization", organization=root.identifier)
    return root


def set_ceiling(tenant: Tenant, wanted: Collection[Capability]) -> ChildOrganization:
    root = store.set_ceiling(tenant, None, tenant.organization, wanted)
    tenant.log("set_capabilities", organization=root.identifier, capabilities=" ".join(root.capabilities))
    return root


def reset_password(tenant: Tenant, email: str, password_hash: str) -> Person:
    # This refuses a mistyped organization as such, and not as an unknown address.
    store.settings(tenant)
    person = people.set_password(tenant, email, password_hash)
    tenant.log("set_password", person=person.id)
    return person
