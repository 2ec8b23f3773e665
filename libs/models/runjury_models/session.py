"""An HTTP session that connects only where the address policy allows."""

import socket

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult

from runjury_models.policy import AddressPolicy

# Below the idle timeout of common servers (gunicorn's is 2 s), so that we close first. A request sent on a
# connection that the server is closing looks as if it may have acted, and could not be repeated.
_KEEP_ALIVE_SECONDS = 1
_CONNECT_SECONDS = 10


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


def open_session(policy: AddressPolicy, resolver: AbstractResolver | None) -> aiohttp.ClientSession:
    def allowed_socket(address_info: aiohttp.AddrInfoType) -> socket.socket:
        # Every connection passes here, also one to an IP literal, which no resolver sees.
        family, kind, protocol, _, address = address_info
        if refusal := policy.refusal(address[0]):
            raise AddressRefused(refusal)
        return socket.socket(family, kind, protocol)

    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            limit=0,
            keepalive_timeout=_KEEP_ALIVE_SECONDS,
            resolver=AllowedResolver(policy, resolver or aiohttp.ThreadedResolver()),
            socket_factory=allowed_socket,
        ),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
        trust_env=False,
    )
