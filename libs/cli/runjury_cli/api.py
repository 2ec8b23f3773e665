"""Blocking calls with plain JSON, so that a command can ask questions between them and print replies as they came."""

import json
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

from runjury_cli.showing import Json
from runjury_cli.values import mistake, refuse_secrets

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from runjury.background import Held
    from runjury.connection import Connection
    from runjury_kit.transport import Reply

_PAGE = 500


def route(*parts: object) -> str:
    if unusable := [part for part in parts if part in ("", ".", "..")]:
        raise mistake(f"{unusable[0]!r} is not a name or an id.")
    refuse_secrets(*parts)
    return "/".join(quote(str(part), safe="", errors="replace") for part in parts)


class Api:
    """`home` is a server's address or a data folder. It is opened by the first call.

    A `token` is used instead of the usual credentials. An empty one sends none.
    """

    def __init__(self, home: Path | str, token: str | None = None) -> None:
        self.home, self._token = home, token
        self._held: Held[Connection] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._held:
            self._held.close()

    def call(self, method: str, path: str, body: object = None, **query: object) -> Json:
        """`path` is below /v1. Raises Refused or Unavailable."""
        from runjury.background import Held
        from runjury.connection import as_json, idempotent, with_query

        refuse_secrets(*query.values())
        self._held = self._held or Held(self._opener())
        headers = idempotent() if method == "POST" else {}
        target = with_query(f"/v1/{path}", query)
        return _document(self._held.call(lambda api: api.send(method, target, as_json(body), headers)))

    def get(self, path: str, **query: object) -> Json:
        return self.call("GET", path, None, **query)

    def every(self, path: str, most: int | None = None, **query: object) -> Json:
        """A list's pages as one. Its `next` is null unless there are more than `most` items."""
        items: list[Json] = []
        while True:
            page = self.get(path, **query, limit=min(most - len(items), _PAGE) if most else _PAGE)
            items += page["items"]
            if page["next"] is None or len(items) == most:
                return page | {"items": items}
            query["cursor"] = page["next"]

    def _opener(self) -> Callable[[], AbstractAsyncContextManager["Connection"]]:
        from runjury.connection import Connection
        from runjury_cli.clients import client_at
        from runjury_kit.transport import HttpTransport

        @asynccontextmanager
        async def connected() -> "AsyncIterator[Connection]":
            if self._token is None:
                async with client_at(self.home) as client:
                    yield client.api
            else:
                async with aclosing(HttpTransport(str(self.home))) as transport:
                    yield Connection(transport, self._token, poll_seconds=0.5)

        return connected


def _document(reply: "Reply") -> Json:
    from runjury.connection import NOT_RUNJURY
    from runjury_base.problems import FieldError, Refused, Unavailable

    try:
        document: Any = {} if reply.status == 204 else json.loads(reply.body)
    except ValueError:
        document = None
    match document:
        # The chat route's errors have OpenAI's shape.
        case {"error": {"message": str(message), "param": field}} if reply.status >= 500:
            raise Unavailable(message)
        case {"error": {"message": str(message), "param": field}} if reply.status >= 400:
            cause = message.removeprefix(f"{field}: ")
            raise Refused(reply.status, message, [FieldError.at(str(field).split("."), cause)] if field else [])
    reply.check()
    if not isinstance(document, dict):
        raise Unavailable(NOT_RUNJURY)
    return document
