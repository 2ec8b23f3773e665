"""One request and its reply, over the network or to an application in the same process."""

import asyncio
import json
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, Self, TypeVar
from urllib.parse import unquote

import aiohttp
from pydantic import BaseModel, ValidationError
from yarl import URL

from runjury_base.problems import Problem, Refused, Unavailable
from runjury_kit.asgi import ASGIApp, Receive, Send

Document = TypeVar("Document", bound=BaseModel)
SERVICE_IDLE_SECONDS = 1
"""How long one service keeps an idle connection to another. A replica that stops answers for twice as long."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    """With lower-case names."""
    body: bytes

    @classmethod
    def of(cls, body: bytes, media_type: str = "application/json", status: int = 200) -> Self:
        return cls(status, {"content-type": media_type}, body)

    @classmethod
    def of_json(cls, document: object) -> Self:
        return cls.of(json.dumps(document, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode())

    async def send(self, send: Send) -> None:
        """Give it as the answer to an ASGI request."""
        headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in self.headers.items()]
        if self.status != 204:
            headers.append((b"content-length", b"%d" % len(self.body)))
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body})

    def check(self) -> None:
        """Raise Refused for a problem that the caller caused, and Unavailable for any other failure."""
        if self.status < 300:
            return
        try:
            problem = Problem.model_validate_json(self.body)
        except ValidationError:
            raise Unavailable(f"The server answered HTTP {self.status}, and not as Runjury does.") from None
        if self.status >= 500:
            raise Unavailable(problem.detail)
        raise Refused(self.status, problem.detail, problem.errors)

    def read(self, document: type[Document]) -> Document:
        self.check()
        return document.model_validate_json(self.body, extra="ignore")


class Transport(Protocol):
    async def request(self, method: str, target: str, headers: Mapping[str, str], body: bytes = b"") -> Reply:
        """`target` is a percent-encoded path and query. Raises Unavailable when no reply comes."""

    async def aclose(self) -> None: ...


class HttpTransport:
    """Calls a server over HTTP. Make it inside the event loop that will use it."""

    def __init__(self, base_url: str, timeout_seconds: float = 120, idle_seconds: float = 15) -> None:
        self._base_url = base_url.rstrip("/")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=idle_seconds),
            timeout=aiohttp.ClientTimeout(total=timeout_seconds, sock_connect=5),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def request(self, method: str, target: str, headers: Mapping[str, str], body: bytes = b"") -> Reply:
        url = URL(self._base_url + target, encoded=True)
        try:
            async with self._session.request(method, url, headers=headers, data=body, allow_redirects=False) as reply:
                return Reply(reply.status, {k.lower(): v for k, v in reply.headers.items()}, await reply.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"{url.origin()} does not answer ({type(error).__name__}).") from error

    async def aclose(self) -> None:
        await self._session.close()


class AppTransport:
    """Calls an ASGI application directly. It is built at the first request, as start-up time matters."""

    def __init__(self, build_app: Callable[[], ASGIApp]) -> None:
        self._app = cache(build_app)

    async def request(self, method: str, target: str, headers: Mapping[str, str], body: bytes = b"") -> Reply:
        incoming: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": body})
        return await call_app(self._app(), method, target, headers, incoming.get)

    async def aclose(self) -> None:
        """There is no connection to close."""


async def call_app(app: ASGIApp, method: str, target: str, headers: Mapping[str, str], receive: Receive) -> Reply:
    path, _, query = target.partition("?")
    scope = {
        "type": "http",
        "http_version": "1.1",
        "scheme": "http",
        "method": method,
        "path": unquote(path),
        "raw_path": path.encode(),
        "query_string": query.encode(),
        "headers": [(name.lower().encode(), value.encode()) for name, value in headers.items()],
    }
    sent: list[MutableMapping[str, Any]] = []

    async def send(message: MutableMapping[str, Any]) -> None:
        sent.append(message)

    await app(scope, receive, send)
    start, *parts = sent
    reply_headers = {name.decode(): value.decode() for name, value in start["headers"]}
    return Reply(start["status"], reply_headers, b"".join(part.get("body", b"") for part in parts))
