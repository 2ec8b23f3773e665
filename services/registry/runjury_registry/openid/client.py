"""Calls to OpenID providers. Tenants name them, so the address policy applies as it does to models."""

import asyncio
import base64
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import TypeVar
from urllib.parse import quote

import aiohttp
from pydantic import ValidationError

from runjury_base.documents import JsonObject, Record
from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_contracts.access.openid import Provider, SecureUrl
from runjury_kit.cache import Cache
from runjury_kit.service import Context
from runjury_models.failures import AttemptFailed
from runjury_models.policy import AddressPolicy
from runjury_models.reply import Reply
from runjury_models.session import AddressRefused, open_session

Shape = TypeVar("Shape", bound=Record)
CALL_SECONDS = 10
REPLY_BYTES = 1024 * 1024


class ProviderMetadata(Record):
    issuer: str
    authorization_endpoint: SecureUrl
    token_endpoint: SecureUrl
    jwks_uri: SecureUrl
    userinfo_endpoint: SecureUrl | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]
    authorization_response_iss_parameter_supported: bool = False


class ProviderTokens(Record):
    id_token: str
    access_token: str = ""


class SigningKeys(Record):
    keys: list[JsonObject]


class Identity(Record):
    sub: str
    email: str | None = None
    email_verified: bool | None = None


class ProviderClient:
    """Each method raises Refused: 403 if the provider turns the sign-in down, and otherwise 502."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session
        self._limits = Limits(max_body_bytes=REPLY_BYTES)
        # Anybody can start a sign-in, which should not be a way to make us flood a provider.
        self._discovered: Cache[tuple[str, str], ProviderMetadata] = Cache(
            lambda asked: self._discover(asked[1]), fresh=60
        )

    async def discovered(self, organization: str, provider: Provider) -> ProviderMetadata:
        return await self._discovered.get((organization, provider.issuer.rstrip("/")))

    async def redeem(
        self, found: ProviderMetadata, client_id: str, secret: str | None, grant: Mapping[str, str]
    ) -> ProviderTokens:
        form = {"grant_type": "authorization_code", **grant}
        headers = {}
        hidden = list(grant.values())
        if secret and "client_secret_basic" in found.token_endpoint_auth_methods_supported:
            pair = base64.b64encode(f"{quote(client_id, safe='')}:{quote(secret, safe='')}".encode()).decode()
            headers["Authorization"] = f"Basic {pair}"
            hidden.append(pair)
        else:
            form |= {"client_id": client_id} | ({"client_secret": secret} if secret else {})
        try:
            return await self._send(found.token_endpoint, ProviderTokens, headers, form)
        except AttemptFailed as failure:
            if failure.status not in (400, 401):
                raise _failed("token endpoint", failure) from None
            words = failure.describe([*hidden, secret] if secret else hidden)
            raise Refused(403, f"The identity provider refused the sign-in ({words}).") from None

    async def keys(self, found: ProviderMetadata) -> SigningKeys:
        """Never cached, so that a rotated key works at once, and a withdrawn one stops at once."""
        return await self._get("keys", found.jwks_uri, SigningKeys, {})

    async def user(self, url: str, access_token: str) -> Identity:
        return await self._get("userinfo endpoint", url, Identity, {"Authorization": f"Bearer {access_token}"})

    async def _discover(self, issuer: str) -> ProviderMetadata:
        found = await self._get("configuration", f"{issuer}/.well-known/openid-configuration", ProviderMetadata, {})
        if found.issuer.rstrip("/") != issuer:
            raise _failed("configuration", AttemptFailed("it names another issuer"))
        return found

    async def _get(self, what: str, url: str, shape: type[Shape], headers: Mapping[str, str]) -> Shape:
        try:
            return await self._send(url, shape, headers, None)
        except AttemptFailed as failure:
            raise _failed(what, failure) from None

    async def _send(
        self, url: str, shape: type[Shape], headers: Mapping[str, str], form: Mapping[str, str] | None
    ) -> Shape:
        method = "POST" if form else "GET"
        headers = {"Accept": "application/json", **headers}
        try:
            async with (
                asyncio.timeout(CALL_SECONDS),
                self._session.request(method, url, data=form, headers=headers, allow_redirects=False) as response,
            ):
                reply = Reply(response, self._limits)
                await reply.raise_for_status()
                return shape.model_validate_json(await reply.text())
        except ValidationError as error:
            place = error.errors()[0]["loc"]
            raise AttemptFailed(f"its {place[0]} is missing or not valid" if place else "it is not JSON") from None
        except AddressRefused as error:
            raise AttemptFailed(str(error)) from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError, ValueError) as error:
            raise AttemptFailed(f"no reply came ({type(error).__name__})") from None


def _failed(what: str, failure: AttemptFailed) -> Refused:
    """A 502 that quotes nothing of the provider's reply, because whoever reads it has not signed in."""
    return Refused(502, f"The identity provider's {what} cannot be used: {failure.reason}.")


@asynccontextmanager
async def open_client(context: Context) -> AsyncIterator[ProviderClient]:
    policy = AddressPolicy(context.settings.allowed_networks, allow_private=context.embedded)
    async with open_session(policy, None) as session:
        yield ProviderClient(session)
