"""Setting and removing an organization's identity provider."""

from runjury_contracts.access.callers import Caller
from runjury_contracts.access.openid import Provider, ProviderSpec
from runjury_registry.openid import store
from runjury_registry.sessions import store as tokens
from runjury_registry.tenant import Operation, Registry, Tenant


async def set_provider(registry: Registry, caller: Caller, spec: ProviderSpec) -> Provider:
    def save(tenant: Tenant) -> Provider:
        tokens.confirm(tenant, caller)
        return store.save(tenant, spec)

    return await registry.perform(Operation(caller, "set_identity_provider"), save)


async def remove_provider(registry: Registry, caller: Caller) -> None:
    await registry.perform(Operation(caller, "remove_identity_provider"), store.remove)
