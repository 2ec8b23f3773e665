"""Sends one HTTP request, only where the address policy allows. Whatever goes wrong becomes AttemptFailed."""

import os
import socket
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult

from runjury_base.limits import Limits
from runjury_models.failures import AttemptFailed, NotSent
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.reply import HttpReply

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


Result = TypeVar("Result")


class Sender:
    def __init__(self, policy: AddressPolicy, limits: Limits, resolver: AbstractResolver | None) -> None:
        self._policy = policy
        self._limits = limits
        self._resolver = resolver
        self._session: aiohttp.ClientSession | None = None

    async def aclose(self) -> None:
        session = self._session
        self._session = None
        if session:
            await session.close()

    async def send(
        self,
        method: str,
        url: str,
        data: bytes,
        headers: Mapping[str, str],
        read: Callable[[HttpReply], Awaitable[Result]],
    ) -> Result:
        self._session = self._session or open_session(self._policy, self._resolver)
        try:
            response = await self._session.request(method, url, data=data, headers=headers, allow_redirects=False)
        except (AddressRefused, aiohttp.ClientError, ValueError) as error:
            raise _unanswered(error) from None
        try:
            async with response:
                reply = HttpReply(response, self._limits)
                await reply.raise_for_status()
                return await read(reply)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError):
            raise AttemptFailed("the reply broke off or could not be decoded", repeat="if_repeatable") from None


def _unanswered(error: Exception) -> AttemptFailed:
    match error:
        case AddressRefused():
            return NotSent(str(error))
        case aiohttp.ClientSSLError():
            return NotSent("the TLS handshake failed", str(error))
        case aiohttp.ClientConnectorDNSError():
            return NotSent("the host name could not be resolved", repeat="always")
        case aiohttp.ClientConnectorError():
            return NotSent("could not connect", os.strerror(error.errno) if error.errno else "", repeat="always")
        case aiohttp.ConnectionTimeoutError():
            return NotSent("could not connect in time", repeat="always")
        case ValueError():
            return NotSent("the address or a header is not valid")
        case aiohttp.ClientResponseError():
            return AttemptFailed("the reply is not valid HTTP")
        case _:
            return AttemptFailed("the connection was closed before a reply came", repeat="if_repeatable")
