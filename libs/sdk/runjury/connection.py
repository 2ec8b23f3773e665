"""Authenticated calls to the API, repeated while a server restarts."""

import asyncio
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import ValidationError

from runjury_contracts.problems import Unavailable
from runjury_contracts.text import clean_text
from runjury_kit.settings import SetupError
from runjury_kit.transport import Document, HttpTransport, Transport


@dataclass
class Connection:
    transport: Transport
    key: str = field(repr=False)
    poll_seconds: float

    async def call(
        self,
        method: str,
        target: str,
        expected: type[Document],
        body: object = None,
        headers: Mapping[str, str] | None = None,
        patience: float = 0,
    ) -> Document:
        """Raises Refused, or Unavailable once the server has been away for `patience` seconds."""
        sent = {"authorization": f"Bearer {self.key}", "content-type": "application/json", **(headers or {})}
        data = b"" if body is None else clean_text(json.dumps(body, ensure_ascii=False, separators=(",", ":"))).encode()
        deadline = time.monotonic() + patience
        while True:
            try:
                return (await self.transport.request(method, target, sent, data)).read(expected)
            except ValidationError:
                raise Unavailable("The server's reply is not one that Runjury gives. Check its address.") from None
            except Unavailable as error:
                if not patience:
                    raise
                if time.monotonic() >= deadline:
                    raise Unavailable(f"{error} Gave up after {patience:g} s; any run goes on there.") from error
            await asyncio.sleep(self.poll_seconds)


def connect(url: str, key: str) -> Connection:
    """Call it inside the event loop. Neither value is quoted in an error, as either may hold a secret."""
    if not url:
        raise SetupError("No server is named. Give its address, or set RUNJURY_URL.")
    if not _is_server_address(url):
        raise SetupError("The server's address must look like https://host:port, with no user name or query.")
    if not key:
        raise SetupError("The server needs a key. Set RUNJURY_API_KEY.")
    if not (key.isascii() and key.isprintable()):
        raise SetupError("The key (RUNJURY_API_KEY) holds characters that no key has.")
    return Connection(HttpTransport(url.rstrip("/").removesuffix("/v1")), key, poll_seconds=0.5)


def _is_server_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        return parts.scheme in ("http", "https") and bool(host) and parts.port != 0 and not set(url) & set("@?# ")
    except ValueError:
        return False
