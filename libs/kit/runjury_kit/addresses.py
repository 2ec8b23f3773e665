"""The forms in which one organization's addresses are stored, sent in events and shown."""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.addresses import (
    SEALED,
    Rewrite,
    has_common_path,
    host_of,
    is_sealed,
    may_hold_secret,
    rewritten,
    writing,
)
from runjury_kit.keyring import ANOTHER_KEY, Keyring

Document = TypeVar("Document", bound=BaseModel)
_PLACEHOLDER = re.compile(r"\{\{\s*\w+\s*\}\}")


@dataclass(frozen=True)
class Addresses:
    keyring: Keyring
    organization: str
    found_open: set[str] = field(default_factory=set)
    """Those read from a table in which the first release stored them unsealed."""

    def seal(self, url: str) -> str:
        """For tables and events. The same address always gives the same text, so it can still be compared."""
        if is_sealed(url) or not may_hold_secret(url):
            return url
        # An endpoint's placeholders say what a turn has to provide.
        placeholders = "".join(_PLACEHOLDER.findall(url))
        return f"{host_of(url)}{SEALED}{self.keyring.seal_alike(url, self.organization)}.{placeholders}"

    def unseal(self, url: str) -> str:
        """One that was sealed under another secret key stays sealed, so that it can still be listed and replaced."""
        if not is_sealed(url):
            return url
        sealed = url.partition(SEALED)[2].partition(".")[0]
        return self.keyring.unseal_alike(sealed, self.organization) or url

    def from_table(self, url: str) -> str:
        if not is_sealed(url) and may_hold_secret(url):
            self.found_open.add(url)
        return self.unseal(url)

    def as_stored(self, url: str) -> str:
        """For events. During an upgrade, a process of the first release calls whatever address it is handed."""
        return url if url in self.found_open else self.seal(url)

    def to_call(self, url: str) -> str:
        if is_sealed(plain := self.unseal(url)):
            raise Refused(409, ANOTHER_KEY)
        return plain

    def shown_to(self, caller: Caller, url: str) -> str:
        return self.without_query(self.unseal(url)) if "manage" in caller.scopes else host_of(url)

    def without_query(self, url: str) -> str:
        """For whoever may edit it. Sent back unchanged, it stands for the whole address."""
        before = re.split("[?#]", url, maxsplit=1)[0]
        return url if before == url else f"{before}?{self._mark(url)}"

    def without_secrets(self, url: str) -> str:
        """For a file that will be shared. It too stands for the whole address."""
        return self.without_query(url) if has_common_path(url) else f"{host_of(url)}/{self._mark(url)}"

    def _mark(self, url: str) -> str:
        return f"hidden-{self.keyring.mac('address', f'{self.organization} {url}'.encode())[:8].hex()}"


def sealed_in(document: Document, seal: Rewrite) -> Document:
    with rewritten(writing, seal):
        written = document.model_dump_json()
    return document.model_validate_json(written) if SEALED in written else document
