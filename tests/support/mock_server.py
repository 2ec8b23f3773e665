"""A real HTTP server on loopback that stands in for a model, a judge or a team's own agent."""

import asyncio
import inspect
import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice

from aiohttp import web

from tests.support.worker_groups import own_share

_PORTS = own_share(61_000, 65_536)
_NEXT_PORTS = cycle(_PORTS)


def _listen():
    """Takes ports in turn, from above those that Linux hands out.

    A shared deployment may go on calling the mock of a test that has ended. On a port of the system's choosing, a
    later test's mock would now and then get those calls.
    """
    for port in islice(_NEXT_PORTS, len(_PORTS)):
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
    raise OSError("No port is free for a mock.")


@dataclass
class Received:
    path: str
    headers: dict
    body: object
    raw: web.Request

    @property
    def message(self):
        """The newest message of a chat request."""
        return self.body["messages"][-1]["content"]


def completion(content, *, tool_calls=None, finish_reason="stop", usage=(11, 7)):
    message = {"role": "assistant", "content": content, **({"tool_calls": tool_calls} if tool_calls else {})}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]},
    }


def event_stream(*chunks, done=True):
    lines = [f"data: {json.dumps(chunk)}\n\n" for chunk in chunks] + ["data: [DONE]\n\n"] * done
    return web.Response(body="".join(lines).encode(), content_type="text/event-stream")


class MockServer:
    """Answers every request with `respond(received)`, which may be async.

    Text becomes a chat completion, a dict or list becomes JSON, and an aiohttp response goes as it is.
    It has its own thread, so a test may block while the product calls it.
    """

    def __init__(self, respond=lambda received: "Hello."):
        self.respond = respond
        self.received = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *exception):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=64 * 1024 * 1024)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None)
        await self._runner.setup()
        listening = _listen()
        await web.SockSite(self._runner, listening).start()
        self.url = f"http://127.0.0.1:{listening.getsockname()[1]}"

    async def _handle(self, request):
        data = await request.read()
        received = Received(request.raw_path, request.headers, json.loads(data) if data else None, request)
        self.received.append(received)
        reply = self.respond(received)
        if inspect.isawaitable(reply):
            reply = await reply
        if isinstance(reply, web.StreamResponse):
            return reply
        return web.json_response(completion(reply) if isinstance(reply, str) else reply)


class Gate:
    """Holds a mock's replies until the test opens it."""

    def __init__(self):
        self._open = threading.Event()

    def open(self):
        self._open.set()

    async def passed(self, reply):
        while not self._open.is_set():
            await asyncio.sleep(0.01)
        return reply


def verdict(score, reason="Because."):
    return json.dumps({"reason": reason, "score": score})
