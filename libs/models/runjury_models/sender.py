"""One HTTP request, with whatever goes wrong turned into AttemptFailed."""

import os
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import aiohttp
from aiohttp.abc import AbstractResolver

from runjury_base.limits import Limits
from runjury_models.failures import AttemptFailed, NotSent
from runjury_models.policy import AddressPolicy
from runjury_models.reply import Reply
from runjury_models.session import AddressRefused, open_session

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
        self, method: str, url: str, data: bytes, headers: Mapping[str, str], read: Callable[[Reply], Awaitable[Result]]
    ) -> Result:
        self._session = self._session or open_session(self._policy, self._resolver)
        try:
            response = await self._session.request(method, url, data=data, headers=headers, allow_redirects=False)
        except (AddressRefused, aiohttp.ClientError, ValueError) as error:
            raise _unanswered(error) from None
        try:
            async with response:
                reply = Reply(response, self._limits)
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
