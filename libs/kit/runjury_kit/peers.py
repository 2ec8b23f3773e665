"""Signed calls to another service."""

import asyncio
from collections.abc import Mapping
from urllib.parse import quote

from pydantic import BaseModel

from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_kit.keyring import CALLER_HEADER, Keyring
from runjury_kit.telemetry.traces import traceparent
from runjury_kit.transport import AppTransport, Document, Reply, Transport


def segment(name: str) -> str:
    """A name as one segment of a path."""
    return quote(name, safe="")


class Peer:
    """The client of one other service."""

    def __init__(self, name: str, transport: Transport, keyring: Keyring) -> None:
        self._name = name
        self._transport = transport
        self._keyring = keyring

    async def forward(self, caller: Caller, method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply:
        signed = {**headers, CALLER_HEADER: self._keyring.sign(caller, method, target)}
        if parent := traceparent():
            signed["traceparent"] = parent
        try:
            reply = await self._transport.request(method, target, signed, body)
        except Unavailable as error:
            # The cause names an internal address, which is not for callers.
            raise Unavailable(f"The {self._name} does not answer.") from error
        if reply.status == 401:
            raise Unavailable(f"The {self._name} refused a signed call: it has another RUNJURY_SECRET_KEY or clock.")
        return reply

    async def ask(
        self, asker: str | Caller, target: str, answer: type[Document], body: BaseModel | None = None, wait: float = 5
    ) -> Document:
        """GET an internal route, or POST `body` to it. Raises Refused as the peer does, or Unavailable.

        `asker` is an organization, or the caller to whom the answer has to be narrowed.
        """
        caller = Caller(organization=asker, key="", scopes=[]) if isinstance(asker, str) else asker
        method, data = ("POST", body.model_dump_json().encode()) if body else ("GET", b"")
        try:
            # A peer in this process cannot be away. Its first answer, which imports its routes, can be slow.
            async with asyncio.timeout(None if isinstance(self._transport, AppTransport) else wait):
                reply = await self.forward(caller, method, target, {"content-type": "application/json"}, data)
        except TimeoutError:
            raise Unavailable(f"The {self._name} does not answer in time.") from None
        return reply.read(answer)
