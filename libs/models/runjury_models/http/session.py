"""Connections to the addresses that tenants give: only where the policy allows, and through the operator's proxy."""

import socket
import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from runjury_kit.cache import Cache, Patience
from runjury_kit.settings import SetupError
from runjury_models.http.policy import AddressPolicy, is_public

# Below the idle timeout of common servers (gunicorn's is 2 s), so that we close first. A request sent on a
# connection that the server is closing looks as if it may have acted, and could not be repeated.
_KEEP_ALIVE_SECONDS = 1
_CONNECT_SECONDS = 10
_NAME_SECONDS = 10
_LOOKUP_SECONDS = 0.1
_INNER_ENDINGS = (".internal", ".local", ".localhost", ".localdomain", ".home.arpa")


class AddressRefused(Exception):
    """Not an OSError, so that aiohttp does not take it for a failure to connect."""


class AllowedResolver(AbstractResolver):
    """Leaves out the refused addresses of a name, so that its allowed ones still serve."""

    def __init__(self, policy: AddressPolicy, resolver: AbstractResolver) -> None:
        self._policy = policy
        self._resolver = resolver

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await self._resolver.resolve(host, port, family)
        if allowed := [result for result in found if not self._policy.refusal(result["host"])]:
            return allowed
        raise AddressRefused(self._policy.refusal(found[0]["host"]) if found else "it has no address")

    async def close(self) -> None:
        await self._resolver.close()


class PolicedSession:
    """The proxy gets only calls to public hosts. All others go directly, and so are checked as they connect."""

    def __init__(self, policy: AddressPolicy, resolver: AbstractResolver | None = None) -> None:
        self._policy = policy
        self._resolver = resolver or aiohttp.ThreadedResolver()
        self._direct = self._open(resolver=AllowedResolver(policy, self._resolver), socket_factory=self._allowed_socket)
        self._proxied = self._open(policy.proxy) if policy.proxy else None
        # A closed network's name server may take seconds to say that it knows no such name.
        self._public_hosts = Cache(self._is_public, fresh=_NAME_SECONDS, patience=Patience(_LOOKUP_SECONDS))

    async def request(self, method: str, url: str, **options: Any) -> aiohttp.ClientResponse:
        """Raises AddressRefused, and as aiohttp does, whose `options` these are. No redirect is followed."""
        session = self._direct
        if self._proxied and await self._public_hosts.get(URL(url).raw_host or ""):
            session = self._proxied
        return await session.request(method, url, allow_redirects=False, **options)

    async def aclose(self) -> None:
        await self._direct.close()
        if self._proxied:
            await self._proxied.close()

    def _open(self, proxy: str | None = None, **connecting: Any) -> aiohttp.ClientSession:
        tls = trusting(self._policy.ca_file) if self._policy.ca_file else True
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS, ssl=tls, **connecting),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
            trust_env=False,
            proxy=proxy,
        )

    def _allowed_socket(self, address_info: aiohttp.AddrInfoType) -> socket.socket:
        # Every connection passes here, also one to an IP literal, which no resolver sees.
        family, kind, protocol, _, address = address_info
        if refusal := self._policy.refusal(address[0]):
            raise AddressRefused(refusal)
        return socket.socket(family, kind, protocol)

    async def _is_public(self, host: str) -> bool:
        with suppress(ValueError):
            return is_public(host)
        name = host.rstrip(".")
        if not name.rpartition(".")[2][:1].isalpha():
            # It is a number, which the proxy may read otherwise: 010 is 8 to some, and 10 to others.
            return False
        with suppress(OSError):
            return all(is_public(one["host"]) for one in await self._resolver.resolve(host, 0, socket.AF_UNSPEC))
        # Such a network's name server often knows no outside name.
        return "." in name and not name.endswith(_INNER_ENDINGS)


@cache
def trusting(ca_file: Path) -> ssl.SSLContext:
    """The system's authorities, and those in the file. Raises SetupError."""
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(ca_file)
    except OSError as error:
        raise SetupError(f"RUNJURY_CA_FILE cannot be read as PEM: {error.strerror}") from None
    return context
