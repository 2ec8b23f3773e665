"""The flow is imported at first use, since `runjury run` loads these routes and never needs it."""

from runjury_contracts.access.openid import (
    OpenIdFinish,
    OpenIdStart,
    OpenIdStarted,
    Provider,
    ProviderSpec,
    ProviderTest,
)
from runjury_contracts.access.people import NewSession
from runjury_kit.web.dependencies import AnAdmin
from runjury_kit.web.router import Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.openid import service

router = Router("Signing in", capabilities=[])


@router.get("/identity-provider")
async def get_identity_provider(caller: AnAdmin, registry: TheRegistry) -> Provider:
    return await registry.read(caller.organization, service.get_provider)


@router.put("/identity-provider")
async def set_identity_provider(caller: AnAdmin, registry: TheRegistry, spec: ProviderSpec) -> Provider:
    """The provider is first called when it is tested, or somebody starts to sign in."""
    return await service.set_provider(registry, caller, spec)


@router.delete("/identity-provider", status_code=204)
async def remove_identity_provider(caller: AnAdmin, registry: TheRegistry) -> None:
    """Refused with 409 while no admin has a password."""
    await service.remove_provider(registry, caller)


@router.post("/identity-provider/test", audited=False)
async def test_identity_provider(caller: AnAdmin, registry: TheRegistry) -> ProviderTest:
    """Reads its configuration and signing keys, and offers it a made-up code to see whether it refuses the client."""
    from runjury_registry.openid import diagnosis

    return await diagnosis.diagnose(registry, caller.organization)


@router.post("/sessions/openid/start", anonymous=True, audited=False)
async def start_openid_sign_in(registry: TheRegistry, asked: OpenIdStart) -> OpenIdStarted:
    """The reply has the provider's page, to which the browser goes next."""
    from runjury_registry.openid import flow

    return await flow.start(registry, asked)


@router.post("/sessions/openid/finish", status_code=201, anonymous=True)
async def finish_openid_sign_in(registry: TheRegistry, returned: OpenIdFinish) -> NewSession:
    """Trades the provider's code for a session."""
    from runjury_registry.openid import flow

    return await flow.finish(registry, returned)
