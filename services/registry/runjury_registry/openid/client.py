"""Calling OpenID providers, and checking their ID tokens. Tenants name them, so the address policy applies."""

import asyncio
import base64
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
from joserfc import jwk, jws, jwt
from joserfc.errors import JoseError
from pydantic import ValidationError

from runjury_base.documents import JsonObject, Record
from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_contracts.access.openid import Provider, SecureUrl
from runjury_kit.cache import Cache
from runjury_kit.service import Context
from runjury_models.failures import AttemptFailed
from runjury_models.http.reply import HttpReply
from runjury_models.http.sender import UNTRUSTED
from runjury_models.http.session import AddressRefused, PolicedSession
from runjury_models.process import policy_of

Shape = TypeVar("Shape", bound=Record)
DISCOVERY_PATH = "/.well-known/openid-configuration"
CALL_SECONDS = 10
REPLY_BYTES = 1024 * 1024
# Never `none`, nor a MAC, whose key would be something that others know too.
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA", "Ed25519"]
CLOCK_SECONDS = 60
_MALFORMED = (JoseError, ValueError, TypeError, KeyError, RecursionError)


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
    hd: str | None = None
    """Google's: the domain that manages the account. A personal one has none, whatever its address."""


class ProviderClient:
    """Each method raises Refused: 403 if the provider turns the sign-in down, and otherwise 502."""

    def __init__(self, session: PolicedSession) -> None:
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
            if failure.status not in (400, 401, 403):
                raise _failed("token endpoint", failure) from None
            words = failure.describe([*hidden, secret] if secret else hidden)
            raise Refused(403, f"The identity provider refused the sign-in ({words}).") from None

    async def keys(self, found: ProviderMetadata) -> list[JsonObject]:
        """Never cached, so that a rotated key works at once, and a withdrawn one stops at once."""
        return (await self._get("keys", found.jwks_uri, SigningKeys, {})).keys

    async def user(self, url: str, access_token: str) -> Identity:
        return await self._get("userinfo endpoint", url, Identity, {"Authorization": f"Bearer {access_token}"})

    async def configuration(self, issuer: str) -> ProviderMetadata:
        """Never cached, and whichever issuer it names."""
        return await self._get("configuration", f"{issuer}{DISCOVERY_PATH}", ProviderMetadata, {})

    async def _discover(self, issuer: str) -> ProviderMetadata:
        found = await self.configuration(issuer)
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
                await self._session.request(method, url, data=form, headers=headers) as response,
            ):
                reply = HttpReply(response, self._limits)
                await reply.raise_for_status()
                return shape.model_validate_json(await reply.text())
        except ValidationError as error:
            place = error.errors()[0]["loc"]
            raise AttemptFailed(f"its {place[0]} is missing or not valid" if place else "it is not JSON") from None
        except AddressRefused as error:
            raise AttemptFailed(str(error)) from None
        except aiohttp.ClientConnectorCertificateError:
            raise AttemptFailed(UNTRUSTED) from None
        except aiohttp.ClientConnectorDNSError:
            raise AttemptFailed("its host name is not known") from None
        except aiohttp.ClientConnectorError:
            raise AttemptFailed("no connection could be made to it") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError, ValueError) as error:
            raise AttemptFailed(f"no reply came ({type(error).__name__})") from None


def _failed(what: str, failure: AttemptFailed) -> Refused:
    """A 502 that quotes nothing of the provider's reply, because whoever reads it has not signed in."""
    return Refused(502, f"The identity provider's {what} cannot be used: {failure.reason}.")


@asynccontextmanager
async def open_client(context: Context) -> AsyncIterator[ProviderClient]:
    async with aclosing(PolicedSession(policy_of(context))) as session:
        yield ProviderClient(session)


def verified_claims(token: str, keys: list[JsonObject], *, issuer: str, client_id: str, nonce: str) -> JsonObject:
    """The token's claims, once its signature and claims have been checked. Raises Refused, with a 403."""
    registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
    expected = jwt.JWTClaimsRegistry(
        leeway=CLOCK_SECONDS,
        iss={"essential": True, "value": issuer},
        aud={"essential": True, "value": client_id},
        azp={"value": client_id},
        nonce={"essential": True, "value": nonce},
        sub={"essential": True},
        exp={"essential": True},
        iat={"essential": True},
    )
    try:
        claims = jwt.decode(token, jwk.KeySet(signing_keys(keys)), registry=registry).claims
        expected.validate(claims)
    except _MALFORMED as error:
        raise _refused(str(error)[:200].rstrip(": ") if isinstance(error, JoseError) else "it is malformed") from None
    if claims["aud"] not in (client_id, [client_id]) and "azp" not in claims:
        raise _refused("it is for several audiences, and has no azp")
    return claims


def signing_keys(published: list[Any]) -> list[jwk.Key]:
    """One key that cannot be read does not spoil the others."""
    keys = []
    for key in published:
        if key.get("use", "sig") == "sig":
            with suppress(*_MALFORMED):
                keys.append(jwk.import_key(key))
    return keys


def _refused(reason: str) -> Refused:
    return Refused(403, f"The identity provider's ID token is not valid ({reason}).")
