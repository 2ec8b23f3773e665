"""The forms in which one organization's addresses are stored, sent in events and shown.

A reply hides the secret part of every address in it, with no code in its route. A request that brings such an address
back gets that part again.
"""

import re
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypeVar, runtime_checkable

from pydantic import BaseModel

from runjury_base.addresses import (
    HIDDEN,
    SEALED,
    Rewrite,
    has_common_path,
    host_of,
    is_sealed,
    may_hold_secret,
    reading,
    rewritten,
    writing,
)
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_kit.keyring import ANOTHER_KEY, Keyring

Document = TypeVar("Document", bound=BaseModel)
_PLACEHOLDER = re.compile(r"\{\{\s*\w+\s*\}\}")
_for_reply: ContextVar[Rewrite | None] = ContextVar("addresses for the reply", default=None)
_ZIP = b"PK"


@dataclass(frozen=True)
class Addresses:
    """Seals, unseals and hides the secret parts of one organization's addresses."""

    keyring: Keyring
    organization: str
    found_open: set[str] = field(default_factory=set)
    """Those read from a table in which the first release stored them unsealed."""

    def under_each_key(self) -> list["Addresses"]:
        """While the secret key is rotated, an address may have been sealed or hidden by either."""
        return [Addresses(keyring, self.organization) for keyring in self.keyring.each]

    def seal(self, url: str) -> str:
        """The form for tables and events. Under one key an address always gives the same text."""
        if is_sealed(url) or not may_hold_secret(url):
            return url
        # An endpoint's placeholders say what a turn has to provide.
        placeholders = "".join(_PLACEHOLDER.findall(url))
        return f"{host_of(url)}{SEALED}{self.keyring.seal_alike(url, self.organization)}.{placeholders}"

    def unseal(self, url: str) -> str:
        """The plain address. One sealed under another secret key stays sealed, so that it can still be replaced."""
        if not is_sealed(url):
            return url
        sealed = url.partition(SEALED)[2].partition(".")[0]
        return self.keyring.unseal_alike(sealed, self.organization) or url

    def reseal(self, url: str) -> str:
        """The form in which two addresses can be compared, whichever key sealed each."""
        return self.seal(self.unseal(url))

    def from_table(self, url: str) -> str:
        if not is_sealed(url) and may_hold_secret(url):
            self.found_open.add(url)
        return self.unseal(url)

    def as_stored(self, url: str) -> str:
        """The form for events. In an upgrade, a process of the first release calls whatever address it is handed."""
        return url if url in self.found_open else self.seal(url)

    def to_call(self, url: str) -> str:
        if is_sealed(plain := self.unseal(url)):
            raise Refused(409, ANOTHER_KEY)
        return plain

    def shown_to(self, caller: Caller, url: str) -> str:
        return self.without_query(self.unseal(url)) if "manage" in caller.scopes else host_of(url)

    def without_query(self, url: str) -> str:
        """The form for whoever may edit it. Sent back unchanged, it stands for the whole address."""
        before = re.split("[?#]", url, maxsplit=1)[0]
        return url if before == url else f"{before}?{self._mark(url)}"

    def without_secrets(self, url: str) -> str:
        """The form for a file that will be shared. It too stands for the whole address."""
        return self.without_query(url) if has_common_path(url) else f"{host_of(url)}/{self._mark(url)}"

    def _mark(self, url: str) -> str:
        return f"hidden-{self.keyring.mac('address', f'{self.organization} {url}'.encode())[:8].hex()}"


def sealed_in(document: Document, seal: Rewrite) -> Document:
    with rewritten(writing, seal):
        written = document.model_dump_json()
    return document.model_validate_json(written) if SEALED in written else document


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


def hide_addresses() -> None:
    """Call it only once the endpoint has returned, or that would store and send its addresses hidden too."""
    writing.set(_for_reply.get())
