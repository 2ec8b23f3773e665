"""Calls to the public API with plain JSON, as one person or key."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from runjury.connection import as_json
from runjury_base.problems import Unavailable
from runjury_cli.sample.workspace.shop import Json
from runjury_kit.transport import Transport

_PATIENCE_SECONDS = 180
_POLL_SECONDS = 0.15


@dataclass(frozen=True)
class Caller:
    transport: Transport
    token: str = field(default="", repr=False)

    async def call(self, method: str, path: str, body: object = None) -> Json:
        """`path` is below /v1. Raises Refused or Unavailable."""
        headers = {"authorization": f"Bearer {self.token}"} if self.token else {}
        reply = await self.transport.request(method, f"/v1/{path}", headers, as_json(body))
        reply.check()
        document: Json = json.loads(reply.body or b"{}")
        return document

    async def post(self, path: str, body: object) -> Json:
        return await self.call("POST", path, body)

    async def until(self, path: str, holds: Callable[[Json], object]) -> Json:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not holds(document := await self.call("GET", path)):
            if time.monotonic() > deadline:
                raise Unavailable(f"The sample workspace was still waiting for /v1/{path} after {_PATIENCE_SECONDS} s.")
            await asyncio.sleep(_POLL_SECONDS)
        return document

    async def completed(self, collection: str, started: Json) -> str:
        """Wait for a run, an analysis or a backtest, and return its id."""
        ended = await self.until(f"{collection}/{started['id']}", lambda now: now["finished_at"])
        if ended["status"] != "completed":
            raise Unavailable(f"{ended['id']} of the sample workspace is {ended['status']}. {ended['reason'] or ''}")
        return str(ended["id"])
