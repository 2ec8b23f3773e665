"""Authenticated calls to the API, repeated while a server restarts or a rate limit holds."""

import asyncio
import json
import logging
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode, urlsplit

from pydantic import ValidationError

from runjury.logins import stored_token
from runjury_base.pages import Page
from runjury_base.problems import Unavailable
from runjury_base.text import clean_text
from runjury_kit.settings import SetupError
from runjury_kit.transport import Document, HttpTransport, Reply, Transport

NOT_RUNJURY = "The server's reply is not one that Runjury gives. Check its address."
_RATE_WINDOW_SECONDS = 60
_MOST_PAUSES = 5


@dataclass
class Connection:
    transport: Transport
    key: str = field(repr=False)
    """Empty for signing in."""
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
        data, deadline = as_json(body), time.monotonic() + patience
        while True:
            try:
                return (await self.send(method, target, data, headers)).read(expected)
            except ValidationError:
                raise Unavailable(NOT_RUNJURY) from None
            except Unavailable as error:
                if not patience:
                    raise
                if time.monotonic() >= deadline:
                    raise Unavailable(f"{error} Gave up after {patience:g} s; any run goes on there.") from error
            await asyncio.sleep(self.poll_seconds)

    async def create(
        self, target: str, expected: type[Document], request: Mapping[str, object], idempotency_key: str | None
    ) -> Document:
        """A POST that leaves out the fields that are None."""
        body = {name: value for name, value in request.items() if value is not None}
        return await self.call("POST", target, expected, body, idempotent(idempotency_key))

    async def items(self, path: str, shape: type[Page[Document]], **query: object) -> AsyncIterator[Document]:
        """Every item of a list, fetched a page at a time. An empty filter is left out."""
        while True:
            given = {name: value for name, value in query.items() if value}
            page = await self.call("GET", with_query(path, given), shape)
            for item in page.items:
                yield item
            if page.next is None:
                return
            query["cursor"] = page.next

    async def send(
        self, method: str, target: str, data: bytes = b"", headers: Mapping[str, str] | None = None
    ) -> Reply:
        """A key's rate limit is waited out, since it refuses a request before anything is done."""
        signed = {"authorization": f"Bearer {self.key}"} if self.key else {}
        sent = {**signed, "content-type": "application/json", **(headers or {})}
        for _ in range(_MOST_PAUSES if self.key else 0):
            reply = await self.transport.request(method, target, sent, data)
            if not 0 < (pause := pause_asked(reply)) <= _RATE_WINDOW_SECONDS:
                return reply
            logging.getLogger(__name__).warning("The key is past its rate limit. Waiting %d s.", pause)
            await asyncio.sleep(pause)
        return await self.transport.request(method, target, sent, data)


def path_of(*parts: str) -> str:
    """Below /v1. A part may hold a lone surrogate, which is what an argument that is not UTF-8 becomes."""
    return "/".join(["/v1", *(quote(clean_text(part), safe="") for part in parts)])


def with_query(path: str, query: Mapping[str, object]) -> str:
    """What is None is left out, and a list repeats its name."""
    given = urlencode({name: value for name, value in query.items() if value is not None}, doseq=True, errors="replace")
    return f"{path}?{given}" if given else path


def idempotent(key: str | None = None) -> dict[str, str]:
    """The header under which a request that is sent again creates nothing more."""
    return {"idempotency-key": key or uuid.uuid4().hex}


def as_json(body: object) -> bytes:
    return b"" if body is None else clean_text(json.dumps(body, ensure_ascii=False, separators=(",", ":"))).encode()


def pause_asked(reply: Reply) -> int:
    """In seconds. Zero unless it is a 429 that says how long."""
    asked = reply.headers.get("retry-after", "")
    return int(asked[:12]) if reply.status == 429 and asked.isdecimal() else 0


def is_spent(reply: Reply) -> bool:
    """Whether a monthly limit refused it: no rate limit holds that long."""
    return pause_asked(reply) > _RATE_WINDOW_SECONDS


def connect(url: str, key: str | None) -> Connection:
    """Call it inside the event loop. For a `key` of None it takes the token that is stored for that server.

    Neither value is quoted in an error, as either may hold a secret.
    """
    address = address_of(url)
    key = stored_token(address) if key is None else key
    if not key:
        raise SetupError(f"The server needs a key. Set RUNJURY_API_KEY, or run `runjury login --server {address}`.")
    if not (key.isascii() and key.isprintable()):
        raise SetupError("The key (RUNJURY_API_KEY) holds characters that no key has.")
    return Connection(HttpTransport(address), key, poll_seconds=0.5)


def address_of(url: str) -> str:
    if not url:
        raise SetupError("No server is named. Give its address, or set RUNJURY_URL.")
    if not _is_server_address(url):
        raise SetupError("The server's address must look like https://host:port, with no user name or query.")
    return url.rstrip("/").removesuffix("/v1")


def _is_server_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        return parts.scheme in ("http", "https") and bool(host) and parts.port != 0 and not set(url) & set("@?# ")
    except ValueError:
        return False
