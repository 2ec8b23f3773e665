"""Addresses in requests and replies. A route needs no code for either.

A reply hides the secret part of every address in it. A request that brings such an address back gets that part again.
"""

from collections.abc import AsyncIterator, Callable, Collection, Coroutine, Mapping
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Annotated, Any, Protocol, runtime_checkable

from fastapi import Depends, Request

from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.addresses import HIDDEN, Rewrite, reading, rewritten, writing
from runjury_kit.addresses import Addresses

Endpoint = Callable[..., Coroutine[Any, Any, Any]]
_for_reply: ContextVar[Rewrite | None] = ContextVar("addresses for the reply", default=None)
_ZIP = b"PK"


@runtime_checkable
class KeepsAddresses(Protocol):
    """The state of the service that stores them."""

    async def stored_addresses(self, organization: str) -> Mapping[str, str]:
        """By the forms in which they are shown."""


@dataclass
class _Restorer:
    stored: Mapping[str, str]
    restored: set[str] = field(default_factory=set)

    def __call__(self, url: str) -> str:
        if not HIDDEN.search(url):
            return url
        if url not in self.stored:
            raise ValueError("stands for no address that is stored here. To change an address, enter all of it")
        self.restored.add(self.stored[url])
        return self.stored[url]


@asynccontextmanager
async def handling_addresses(request: Request, caller: Caller, body: bytes) -> AsyncIterator[None]:
    """Goes around the reading of the body, the endpoint and the writing of the reply."""
    state = request.app.state
    restorer = None
    if body and isinstance(state.service, KeepsAddresses):
        # A workbook is compressed, so nothing can be seen in it yet.
        is_needed = b"hidden-" in body or body.startswith(_ZIP)
        restorer = _Restorer(await state.service.stored_addresses(caller.organization) if is_needed else {})
    request.state.restored = restorer.restored if restorer else set()
    show = partial(Addresses(state.context.keyring, caller.organization).shown_to, caller)
    with rewritten(reading, restorer), rewritten(writing, None), rewritten(_for_reply, show):
        yield


def hiding_addresses(endpoint: Endpoint) -> Endpoint:
    """They are hidden only once the endpoint has returned, or it would store and send them that way."""

    @wraps(endpoint)
    async def then_hide(**arguments: Any) -> Any:
        reply = await endpoint(**arguments)
        writing.set(_for_reply.get())
        return reply

    return then_hide


async def _restored(request: Request) -> Collection[str]:
    restored: set[str] = request.state.restored
    return restored


Restored = Annotated[Collection[str], Depends(_restored)]
"""The addresses of the request whose hidden part was filled in."""
