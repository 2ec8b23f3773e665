"""The public API, called as the person who is signed in.

Every call raises Refused for what the API refuses, and Unavailable when it is away.
"""

from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from runjury_base.pages import Page
from runjury_console.web.links import url
from runjury_kit.transport import Reply, Transport

Document = TypeVar("Document", bound=BaseModel)


@dataclass(frozen=True)
class Api:
    """One address below `/v1`. Keyword arguments become the query."""

    transport: Transport
    token: str | None = None
    path: tuple[str | int, ...] = ("v1",)

    def at(self, *path: str | int) -> "Api":
        return Api(self.transport, self.token, (*self.path, *path))

    async def get(self, document: type[Document], /, **query: object) -> Document:
        return (await self.send("GET", **query)).read(document)

    async def find(self, document: type[Document], /, **query: object) -> Document | None:
        """As `get`, but None if there is no such thing."""
        reply = await self.attempt("GET", **query)
        return None if reply.status == 404 else reply.read(document)

    async def page(self, item: type[Document], /, **query: object) -> Page[Document]:
        return await self.get(Page[item], **query)  # type: ignore[valid-type]

    async def every(self, item: type[Document], /, **query: object) -> list[Document]:
        """All pages of a list. For lists that do not grow with traffic."""
        pages = [await self.page(item, limit=500, **query)]
        while cursor := pages[-1].next:
            pages.append(await self.page(item, limit=500, cursor=cursor, **query))
        return [one for page in pages for one in page.items]

    async def send(self, method: str, body: object = None, /, **query: object) -> Reply:
        """`body` goes as JSON, unless it is bytes."""
        reply = await self.attempt(method, body, **query)
        reply.check()
        return reply

    async def attempt(self, method: str, body: object = None, /, **query: object) -> Reply:
        """As `send`, but a refusal is a reply like any other."""
        content = body if isinstance(body, bytes) else b"" if body is None else to_json(body)
        headers = {"authorization": f"Bearer {self.token}"} if self.token else {}
        return await self.transport.request(method, url(*self.path, **query), headers, content)
