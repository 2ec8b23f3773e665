"""Sends one HTTP request, only where the address policy allows. Whatever goes wrong becomes AttemptFailed."""

import os
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import aiohttp
from aiohttp.abc import AbstractResolver

from runjury_base.limits import Limits
from runjury_models.failures import AttemptFailed, NotSent
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.reply import HttpReply
from runjury_models.http.session import AddressRefused, PolicedSession

UNTRUSTED = "the TLS handshake failed: its certificate is not trusted. Name a private authority in RUNJURY_CA_FILE"
Result = TypeVar("Result")


class Sender:
    def __init__(self, policy: AddressPolicy, limits: Limits, resolver: AbstractResolver | None) -> None:
        self._policy = policy
        self._limits = limits
        self._resolver = resolver
        self._session: PolicedSession | None = None

    async def aclose(self) -> None:
        session = self._session
        self._session = None
        if session:
            await session.aclose()

    async def send(
        self,
        method: str,
        url: str,
        data: bytes,
        headers: Mapping[str, str],
        read: Callable[[HttpReply], Awaitable[Result]],
    ) -> Result:
        self._session = self._session or PolicedSession(self._policy, self._resolver)
        try:
            response = await self._session.request(method, url, data=data, headers=headers)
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
        case aiohttp.ClientConnectorCertificateError():
            return NotSent(UNTRUSTED, str(error))
        case aiohttp.ClientProxyConnectionError():
            return NotSent("could not connect to the proxy of RUNJURY_PROXY_URL", repeat="always")
        case aiohttp.ClientHttpProxyError():
            is_down = error.status >= 500
            return NotSent(f"the proxy answered {error.status}", repeat="always" if is_down else "never")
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
