"""Keeps the secret parts of addresses out of replies. Every public route gets this, with no code of its own.

A reply hides the secret part of every address in it. A request that brings such an address back gets that part again.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, Protocol, runtime_checkable

from runjury_base.addresses import HIDDEN, Rewrite, reading, rewritten, writing
from runjury_contracts.access.callers import Caller
from runjury_kit.addresses import Addresses
from runjury_kit.keyring import Keyring
from runjury_kit.web.dependencies import Restored as Restored  # SHIM

_for_reply: ContextVar[Rewrite | None] = ContextVar("addresses for the reply", default=None)
_ZIP = b"PK"


@runtime_checkable
class KeepsAddresses(Protocol):
    """The state of the service that stores addresses."""

    async def stored_addresses(self, organization: str) -> Mapping[str, str]:
        """The whole addresses, by the forms in which they are shown."""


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
async def handling_addresses(
    keyring: Keyring, state: object, caller: Caller, body: bytes
) -> AsyncIterator[Collection[str]]:
    """Goes around the reading of the body, the endpoint and the writing of the reply. Yields what gets restored."""
    restorer = None
    if body and isinstance(state, KeepsAddresses):
        # A workbook is compressed, so nothing can be seen in it yet.
        is_needed = b"hidden-" in body or body.startswith(_ZIP)
        restorer = _Restorer(await state.stored_addresses(caller.organization) if is_needed else {})
    show = partial(Addresses(keyring, caller.organization).shown_to, caller)
    with rewritten(reading, restorer), rewritten(writing, None), rewritten(_for_reply, show):
        yield restorer.restored if restorer else set()


def hiding_addresses(endpoint: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    """Addresses are hidden only once the endpoint has returned, or it would store and send them that way."""

    @wraps(endpoint)
    async def then_hide(**arguments: Any) -> Any:
        reply = await endpoint(**arguments)
        writing.set(_for_reply.get())
        return reply

    return then_hide
