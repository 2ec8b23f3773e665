"""Signing in with OpenID Connect."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from runjury_base.documents import Label, Record, Secret, Spec, Url, pattern_in_words
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_contracts.access.people import plain_address


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _private(url: str) -> str:
    if urlsplit(url).scheme != "https" and not is_loopback(url):
        raise ValueError("must start with https://, since credentials travel to it")
    if "#" in url:
        raise ValueError("must not have a fragment")
    return url


SecureUrl = Annotated[Url, AfterValidator(_private)]
Domain = Annotated[
    str,
    Field(max_length=253, pattern=r"^[^@\s]+$"),
    pattern_in_words("must be a domain, such as example.com, without @ or spaces"),
    AfterValidator(plain_address),
]


class ProviderSpec(Spec):
    issuer: SecureUrl
    """The address below which the provider has `/.well-known/openid-configuration`."""
    client_id: str = Field(min_length=1, max_length=1000)
    client_secret: Secret | None = None
    """Left out, the stored one is kept, unless the issuer changes. Null removes it."""
    redirect_uris: list[SecureUrl] = Field([], max_length=20)
    """Where people may be sent back to, besides loopback and anything below RUNJURY_PUBLIC_URL."""
    viewer_domains: list[Domain] = Field([], max_length=100)
    """Somebody with an address in one of these becomes a viewer by signing in. All others must be added first."""
    assume_verified: bool = False
    """For a provider that sends no `email_verified`, and whose users cannot choose their own address."""


class Provider(Record):
    issuer: str
    client_id: str
    has_client_secret: bool
    redirect_uris: list[str]
    viewer_domains: list[str]
    assume_verified: bool


class OpenIdStart(Spec):
    organization: str = Field(DEFAULT_ORGANIZATION, max_length=200)
    redirect_uri: SecureUrl


class OpenIdStarted(Record):
    url: str
    """Where to send the browser."""
    flow: str = Field(repr=False)
    """Keep it from everybody else, in a cookie or in memory, and send it to finish. It lasts ten minutes."""


class OpenIdFinish(Spec):
    """All but `flow` come from the query with which the browser returned."""

    flow: str = Field(max_length=20_000)
    code: str = Field(min_length=1, max_length=10_000)
    state: str = Field(max_length=200)
    iss: str | None = Field(None, max_length=2000)
    device: Label | None = None
    """What the list of sessions is to call this one."""


class ProviderTest(Record):
    works: bool
    """Nothing was found wrong. Only a sign-in shows whether the provider knows the return address."""
    detail: str
    """What was found, with the way to mend it."""
