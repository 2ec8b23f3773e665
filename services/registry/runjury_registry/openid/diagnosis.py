"""Tests an identity provider as far as that can be done without a person."""

import secrets

from runjury_base.problems import Refused
from runjury_contracts.access.openid import Provider, ProviderTest
from runjury_registry.openid import service
from runjury_registry.openid.client import DISCOVERY_PATH, ProviderClient, ProviderMetadata, open_client, signing_keys
from runjury_registry.tenant import Registry

_WORKS = (
    "The provider answers, has signing keys, and did not refuse the client id or secret."
    " Only a sign-in shows whether it knows the return address."
)
_WRONG_CLIENT = ("invalid_client", "unauthorized_client", "HTTP 401")


async def diagnose(registry: Registry, organization: str) -> ProviderTest:
    provider, secret = await registry.read(organization, service.with_secret)
    client = await registry.context.shared.get(open_client, registry.context)
    try:
        fault = await _fault(client, provider, secret)
    except Refused as refusal:
        fault = refusal.problem.detail
    return ProviderTest(works=fault is None, detail=fault or _WORKS)


async def _fault(client: ProviderClient, provider: Provider, secret: str | None) -> str | None:
    issuer = provider.issuer.rstrip("/")
    if issuer.endswith(DISCOVERY_PATH):
        return f"The issuer ends in {DISCOVERY_PATH}. Leave that part out."
    try:
        found = await client.configuration(issuer)
    except Refused as refusal:
        return f"{refusal} Check the issuer: it is the address that {DISCOVERY_PATH} follows."
    if found.issuer.rstrip("/") != issuer:
        return f"The provider calls itself {found.issuer[:300]}. Give that as the issuer."
    if not signing_keys(await client.keys(found)):
        return "The provider publishes no signing key that can be read. Have it sign ID tokens with one, such as RS256."
    return await _client_fault(client, found, provider, secret)


async def _client_fault(
    client: ProviderClient, found: ProviderMetadata, provider: Provider, secret: str | None
) -> str | None:
    """RFC 6749, 5.2: a made-up code gets `invalid_grant`, and an unknown client or a wrong secret `invalid_client`."""
    grant = {
        "code": secrets.token_urlsafe(32),
        "code_verifier": secrets.token_urlsafe(32),
        "redirect_uri": next(iter(provider.redirect_uris), "http://127.0.0.1/callback"),
    }
    try:
        await client.redeem(found, provider.client_id, secret, grant)
    except Refused as refusal:
        if "invalid_grant" in str(refusal):
            return None
        if refusal.problem.status != 403:
            raise
        if not any(sign in str(refusal) for sign in _WRONG_CLIENT):
            return f"{refusal} That does not tell whether the client id and secret are right. Try signing in."
        return f"{refusal} Check the client id and the client secret against the provider's."
    return "The provider took a code that was made up, so it cannot be trusted to say who signs in."
