"""What a new database starts with."""

from pydantic import ValidationError

from runjury_base.field_errors import explain
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_contracts.access.organizations import FirstAdmin
from runjury_kit.loops import persist
from runjury_kit.settings import Settings, SetupError
from runjury_registry.accounts import operating, passwords, people
from runjury_registry.store import keys, organizations
from runjury_registry.tenant import Registry, Tenant


async def found(registry: Registry, settings: Settings) -> None:
    def first_rows(tenant: Tenant) -> None:
        organizations.create(tenant)
        if token := settings.bootstrap_key:
            first_key(tenant, token.get_secret_value().strip())

    await persist(lambda: registry.change(DEFAULT_ORGANIZATION, first_rows))
    # Embedded, this is left to `serve`: nobody signs in to `runjury run`, which must start quickly.
    if settings.bootstrap_admin and not registry.context.embedded:
        await persist(lambda: first_admin(registry, settings.require("bootstrap_admin")))


def first_key(tenant: Tenant, token: str) -> bool:
    """Make it, and say whether it was the first."""
    if first := keys.bootstrap(tenant, token):
        operating.log(tenant, "create_key", key="bootstrap")
    return first


async def first_admin(registry: Registry, credentials: str) -> bool:
    """Make one from `email:password`, and say whether it was the first. The last admin is never removed."""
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
        operating.log(tenant, "create_person", person=people.create(tenant, admin.email, "admin", password_hash).id)
        return True

    return await registry.change(DEFAULT_ORGANIZATION, create)
