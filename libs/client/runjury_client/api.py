"""Calls to the public API: its addresses, credentials, pages, refusals and retries.

Every request leaves through `Transport.request`, over HTTP or to an application in this process.
"""

import asyncio
import json
import logging
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import quote, urlencode

from pydantic import ValidationError

from runjury_base.documents import Page
from runjury_base.problems import FieldError, Refused, Unavailable
from runjury_base.text import clean_text
from runjury_kit.transport import Document, Reply, Transport

PAGE_SIZE = 500
_NOT_RUNJURY = "The server's reply is not one that Runjury gives. Check its address."
_RATE_WINDOW_SECONDS = 60
_MOST_PAUSES = 5

# Below the SDK's logger, which is the one that a user's program configures.
_log = logging.getLogger("runjury.connection")


@dataclass(frozen=True)
class Api:
    """One address below `/v1`, called with one key or token: `await api.at("runs", run_id).get(Run)`.

    A call's keyword arguments become its query. It raises Refused when the request is at fault, and Unavailable when
    the server is.
    """

    transport: Transport
    token: str = field(default="", repr=False)
    """Empty for signing in."""
    path: tuple[object, ...] = ("v1",)
    headers: Mapping[str, str] = field(default_factory=dict)
    omits_empty: bool = False
    """Whether an empty text in a query means "not given", as it does in a browser's form."""
    waits_out_rate_limit: bool = False
    patience: float = 0
    """How many seconds `get` and `call` keep trying while the server is away."""
    poll_seconds: float = 0.5
    """The pause between two such tries, and between two looks at work that is under way."""

    def at(self, *path: object) -> Self:
        return replace(self, path=(*self.path, *path))

    def with_patience(self, seconds: float) -> Self:
        return replace(self, patience=seconds)

    def idempotent(self, key: str | None = None) -> Self:
        """Adds the header under which a request that is sent again creates nothing more."""
        return replace(self, headers={**self.headers, "idempotency-key": key or uuid.uuid4().hex})

    async def get(self, shape: type[Document], /, **query: object) -> Document:
        return await self.call("GET", shape, **query)

    async def find(self, shape: type[Document], /, **query: object) -> Document | None:
        """As `get`, but None if there is no such thing."""
        reply = await self.attempt("GET", **query)
        return None if reply.status == 404 else read(reply, shape)

    async def create(self, shape: type[Document], request: Mapping[str, object], key: str | None = None) -> Document:
        """An idempotent POST, without the fields that are None."""
        body = {name: value for name, value in request.items() if value is not None}
        return await self.idempotent(key).call("POST", shape, body)

    async def call(self, method: str, shape: type[Document], body: object = None, /, **query: object) -> Document:
        deadline = time.monotonic() + self.patience
        while True:
            try:
                reply = await self.send(method, body, **query)
            except Unavailable as error:
                if not self.patience:
                    raise
                if time.monotonic() >= deadline:
                    raise Unavailable(f"{error} Gave up after {self.patience:g} s; any run goes on there.") from error
                await asyncio.sleep(self.poll_seconds)
            else:
                return read(reply, shape)

    async def json(self, method: str, body: object = None, /, **query: object) -> dict[str, Any]:
        """As `call`, but the reply is plain JSON, with the fields that this release does not know too."""
        reply = await self.send(method, body, **query)
        document = {} if reply.status == 204 else _parsed(reply)
        if not isinstance(document, dict):
            raise Unavailable(_NOT_RUNJURY)
        return document

    async def page(self, item: type[Document], /, **query: object) -> Page[Document]:
        return await self.get(Page[item], **query)  # type: ignore[valid-type]

    async def items(self, item: type[Document], /, **query: object) -> AsyncIterator[Document]:
        """Every item of a list, fetched a page at a time. An empty filter is left out."""
        async for page, _ in replace(self, omits_empty=True)._pages(item, query):
            for one in page.items:
                yield one

    async def every(self, item: type[Document], /, **query: object) -> list[Document]:
        """A whole list at once. For lists that do not grow with traffic."""
        return [one async for one in self.items(item, limit=PAGE_SIZE, **query)]

    async def json_list(self, most: int = 0, /, **query: object) -> dict[str, Any]:
        """A list's pages as one, in plain JSON. Its `next` is null unless `most` is given, and there are more."""
        pages = [page async for page in self._pages(object, query | {"limit": PAGE_SIZE}, most)]
        _, last_reply = pages[-1]
        return {**json.loads(last_reply.body), "items": [one for page, _ in pages for one in page.items]}

    async def _pages(
        self, item: type, query: dict[str, object], most: int = 0
    ) -> AsyncIterator[tuple[Page[Any], Reply]]:
        fetched = 0
        while True:
            if most:
                query["limit"] = min(most - fetched, PAGE_SIZE)
            reply = await self.send("GET", **query)
            page = read(reply, Page[item])  # type: ignore[valid-type]
            yield page, reply
            fetched += len(page.items)
            if page.next is None or 0 < most <= fetched:
                return
            query["cursor"] = page.next

    async def send(self, method: str, body: object = None, /, **query: object) -> Reply:
        """`body` goes as JSON, unless it is bytes."""
        reply = await self.attempt(method, body, **query)
        if reply.status >= 400:
            _raise_chat_error(reply)
        reply.check()
        return reply

    async def attempt(self, method: str, body: object = None, /, **query: object) -> Reply:
        """As `send`, but a refusal is a reply like any other."""
        if self.omits_empty:
            query = {name: value for name, value in query.items() if value != ""}
        target = address(self.path, query)
        content_type, content = _encoded(body)
        headers = {"content-type": content_type, **self.headers}
        if self.token:
            headers["authorization"] = f"Bearer {self.token}"
        # A rate limit refuses a request before anything is done, so sending it again is safe.
        for _ in range(_MOST_PAUSES if self.waits_out_rate_limit else 0):
            reply = await self.transport.request(method, target, headers, content)
            pause = _pause_asked(reply)
            if not 0 < pause <= _RATE_WINDOW_SECONDS:
                return reply
            _log.warning("The key is past its rate limit. Waiting %d s.", pause)
            await asyncio.sleep(pause)
        return await self.transport.request(method, target, headers, content)


def address(path: tuple[object, ...], query: Mapping[str, object]) -> str:
    """A path and query in which no name can be read as more than a name. None is left out; a list repeats its key.

    A name may hold a lone surrogate, which is what an argument that is not UTF-8 becomes.
    """
    quoted = "/" + "/".join(quote(clean_text(str(part)), safe="") for part in path)
    given = {name: value for name, value in query.items() if value is not None}
    search = urlencode(given, doseq=True, errors="replace")
    return f"{quoted}?{search}" if search else quoted


def read(reply: Reply, shape: type[Document]) -> Document:
    """The document in a reply. Raises Refused or Unavailable for a reply that has none."""
    try:
        return reply.read(shape)
    except ValidationError:
        raise Unavailable(_NOT_RUNJURY) from None


def is_over_budget(reply: Reply) -> bool:
    """Whether a monthly limit refused the request: no rate limit holds that long."""
    return _pause_asked(reply) > _RATE_WINDOW_SECONDS


def _pause_asked(reply: Reply) -> int:
    """The seconds that a 429 asks to wait. Zero for any other reply."""
    asked = reply.headers.get("retry-after", "")
    return int(asked[:12]) if reply.status == 429 and asked.isdecimal() else 0


def _encoded(body: object) -> tuple[str, bytes]:
    if isinstance(body, bytes):
        return "application/octet-stream", body
    text = "" if body is None else json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return "application/json", clean_text(text).encode()


def _parsed(reply: Reply) -> object:
    try:
        return json.loads(reply.body)
    except ValueError:
        return None


def _raise_chat_error(reply: Reply) -> None:
    """The chat route's errors have OpenAI's shape, and not that of the other routes."""
    match _parsed(reply):
        case {"error": {"message": str(message), "param": _}} if reply.status >= 500:
            raise Unavailable(message)
        case {"error": {"message": str(message), "param": name}}:
            cause = message.removeprefix(f"{name}: ")
            raise Refused(reply.status, message, [FieldError.at(str(name).split("."), cause)] if name else [])
