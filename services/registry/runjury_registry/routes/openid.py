"""OpenID Connect. The flow is imported at first use, since `runjury run` loads these routes and never needs it."""

from runjury_contracts.access.openid import OpenIdFinish, OpenIdStart, OpenIdStarted, Provider, ProviderSpec
from runjury_contracts.access.people import NewSession
from runjury_kit.web import audit
from runjury_kit.web.routing import AnAdmin, public_router
from runjury_registry.accounts import providers, tokens
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("Signing in")


@router.get("/identity-provider")
async def get_identity_provider(caller: AnAdmin, registry: TheRegistry) -> Provider:
    return await registry.read(caller.organization, providers.get)


@router.put("/identity-provider")
async def set_identity_provider(caller: AnAdmin, registry: TheRegistry, spec: ProviderSpec) -> Provider:
    """The provider is first called when somebody starts to sign in."""

    def save(tenant: Tenant) -> Provider:
        tokens.confirm(tenant, caller)
        return providers.save(tenant, spec)

    return await registry.change(caller.organization, save)


@router.delete("/identity-provider", status_code=204)
async def remove_identity_provider(caller: AnAdmin, registry: TheRegistry) -> None:
    await registry.change(caller.organization, providers.remove)


@router.post("/sessions/openid/start")
@audit.unaudited
async def start_openid_sign_in(registry: TheRegistry, asked: OpenIdStart) -> OpenIdStarted:
    from runjury_registry.accounts import openid

    return await openid.start(registry, asked)


@router.post("/sessions/openid/finish", status_code=201)
async def finish_openid_sign_in(registry: TheRegistry, returned: OpenIdFinish) -> NewSession:
    from runjury_registry.accounts import openid

    return await openid.finish(registry, returned)
