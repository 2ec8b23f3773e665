"""An organization's OpenID provider. None is inherited: its admins could then sign in as anybody below."""

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.openid import Provider, ProviderSpec
from runjury_registry import credentials
from runjury_registry.openid.tables import identity_providers
from runjury_registry.people import store as people
from runjury_registry.tenant import Operation, Registry, Tenant


def get_provider(tenant: Tenant) -> Provider:
    """An organization that does not exist gets the same refusal as one with no provider."""
    provider: Provider | None = tenant.scalar(identity_providers.c.provider)
    if provider:
        return provider
    raise Refused(404, "Single sign-on is not set up for this organization. Check its name, or use a password.")


def with_secret(tenant: Tenant) -> tuple[Provider, str | None]:
    return get_provider(tenant), credentials.reveal(tenant.keyring, tenant.scalar(identity_providers.c.sealed_secret))


async def set_provider(registry: Registry, caller: Caller, spec: ProviderSpec) -> Provider:
    def save(tenant: Tenant) -> Provider:
        people.confirm_token(tenant, caller)
        old = tenant.row(identity_providers)
        moved = "issuer" if old and old.provider.issuer != spec.issuer else None
        is_another = old and (moved or old.provider.client_id != spec.client_id)
        if is_another and not people.an_admin_has_a_password(tenant):
            raise Refused(
                409, "No admin has a password, so a mistake here would lock everybody out. Give an admin one first."
            )
        sealed = credentials.seal(tenant.keyring, spec, "client_secret", old.sealed_secret if old else None, moved)
        provider = Provider(**spec.model_dump(exclude={"client_secret"}), has_client_secret=sealed is not None)
        tenant.put(identity_providers, provider=provider, sealed_secret=sealed)
        return provider

    return await registry.perform(Operation(caller, "set_identity_provider", subjects=[("provider", "")]), save)


async def remove_provider(registry: Registry, caller: Caller) -> None:
    def remove(tenant: Tenant) -> None:
        if tenant.row(identity_providers) is None:
            raise Refused(404, "Single sign-on is not set up, so there is nothing to remove.")
        if not people.an_admin_has_a_password(tenant):
            raise Refused(409, "No admin has a password, so nobody could sign in afterwards. Give an admin one first.")
        tenant.delete(identity_providers)

    await registry.perform(Operation(caller, "remove_identity_provider"), remove)
