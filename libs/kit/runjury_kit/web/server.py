"""Serving an application on a port until the process is told to stop."""

import asyncio
import math
import signal
import socket
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import Protocol

import uvicorn
from yarl import URL

from runjury_kit.asgi import ASGIApp, Message, Receive, Scope, Send
from runjury_kit.loops import repeat, running
from runjury_kit.memory import resume_collection
from runjury_kit.refusals import overloaded
from runjury_kit.service import DirectEndpoint
from runjury_kit.settings import Settings, SetupError
from runjury_kit.telemetry import metrics
from runjury_kit.telemetry.exporters import exporting
from runjury_kit.telemetry.traces import has_collector
from runjury_kit.transport import SERVICE_IDLE_SECONDS
from runjury_kit.web.errors import problem_reply
from runjury_kit.web.probes import Probes

MEASURE_SECONDS = 15
LATE_REQUEST_SECONDS = 4
_FOR_OPERATORS = ("/healthz", "/readyz", "/metrics")


class ServedApp(Protocol):
    probes: Probes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None: ...


class SecondServer(Protocol):
    """Takes requests in another protocol, and hands them to the same application under the same limits."""

    async def start(self, app: ASGIApp) -> None: ...

    async def stop(self, seconds: float) -> None:
        """Takes no more requests, and returns once the open ones are answered or their time is up."""


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a busy one is reported before anything else starts."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None


def address_of(listener: socket.socket) -> URL:
    host, port, *_ = listener.getsockname()
    return URL.build(scheme="http", host=host, port=port)


class _LoadShedder:
    """Answers 503 at once to what the process has no room for, and times the requests that it lets in.

    Probes always pass, so that a busy process is not taken for dead.
    """

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._most_requests = settings.max_open_requests
        # A body that is too large by itself has to get as far as the refusal that says so.
        self._most_bytes = max(settings.max_open_bytes, 2 * settings.max_body_bytes)
        self._direct: Mapping[str, DirectEndpoint] = getattr(app, "direct", {})
        self._bytes = 0
        self.requests: set[asyncio.Future[None]] = set()
        """A future for each open request, which is done when the request is."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in _FOR_OPERATORS:
            await self._app(scope, receive, send)
        elif len(self.requests) < self._most_requests:
            await self._serve(scope, receive, send)
        else:
            refusal = overloaded("too many requests are open", "max_open_requests")
            if direct := self._direct.get(scope["path"]):
                await direct.refuse(send, refusal)
            else:
                await problem_reply(refusal).send(send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()
        held = 0
        replied: tuple[float, int] | None = None

        async def counted() -> Message:
            nonlocal held
            message = await receive()
            size = len(message.get("body", b""))
            if self._bytes + size > self._most_bytes:
                raise overloaded("the open requests are too large together", "max_open_bytes")
            held += size
            self._bytes += size
            return message

        async def timed(message: Message) -> None:
            nonlocal replied
            await send(message)
            replied = replied or (time.monotonic() - began, message["status"])

        ended = asyncio.get_running_loop().create_future()
        self.requests.add(ended)
        try:
            await self._app(scope, counted, timed)
        finally:
            self.requests.remove(ended)
            ended.set_result(None)
            self._bytes -= held
            # Only now, so that the reply's body does not wait for it.
            if replied:
                seconds, status = replied
                metrics.request_duration.record(seconds, {"status": f"{status // 100}xx"})


class _HttpServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, second: SecondServer | None) -> None:
        super().__init__(config)
        self._second = second

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Both servers drain in the same time, which is all that the process has."""
        seconds = self.config.timeout_lame_duck + (self.config.timeout_graceful_shutdown or 0)
        others = [self._second.stop(seconds)] if self._second else []
        await asyncio.gather(super().shutdown(sockets), *others)


def _server(
    app: ASGIApp, shutdown_seconds: float, second: SecondServer | None = None, *, is_replica: bool = False
) -> uvicorn.Server:
    """A replica that is told to stop answers a little longer, with `Connection: close`.

    If it closed an idle connection at once, a request could be on its way there, and would fail.
    """
    seconds = math.ceil(shutdown_seconds)
    lame_duck = min(2 * SERVICE_IDLE_SECONDS, seconds // 2) if is_replica else 0
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Longer than clients and load balancers keep an idle connection, so that they are the ones to close it.
        timeout_keep_alive=75,
        timeout_lame_duck=lame_duck,
        timeout_graceful_shutdown=seconds - lame_duck,
    )
    return _HttpServer(config, second)


async def serve(
    app: ServedApp,
    listener: socket.socket,
    settings: Settings,
    *,
    name: str = "runjury",
    probes_listener: socket.socket | None = None,
    second: SecondServer | None = None,
    is_replica: bool = False,
) -> None:
    """Return after SIGINT or SIGTERM, once open requests are answered or their time is up."""
    shedder = _LoadShedder(app, settings)
    server = _server(shedder, settings.shutdown_seconds, second, is_replica=is_replica)
    # Uvicorn raises the signal again once it has stopped. With no handler, that would cut short our own shutdown.
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, _stop, server)
    # A scrape measures for itself. A collector is sent what was last measured.
    measuring = [partial(repeat, app.probes.measure, MEASURE_SECONDS)] if has_collector("METRICS") else []
    with exporting(name):
        async with _serving_probes(app, probes_listener) if probes_listener else nullcontext(), running(measuring):
            if second:
                await second.start(shedder)
            resume_collection()
            await server.serve([listener])
            # Uvicorn cancels what is late and does not wait, but a turn that is cut short has yet to be recorded.
            if shedder.requests:
                await asyncio.wait(shedder.requests, timeout=LATE_REQUEST_SECONDS)


@asynccontextmanager
async def _serving_probes(app: ServedApp, listener: socket.socket) -> AsyncIterator[None]:
    """The application's probes and metrics on a second port, which stays open while the first is drained."""
    server = _server(app.probes.app(), 1)
    serving = asyncio.create_task(server.serve([listener]))
    # Of two servers, the one that started last gets the signals.
    await asyncio.sleep(0)
    try:
        yield
    finally:
        _stop(server)
        await serving


def _stop(server: uvicorn.Server) -> None:
    server.should_exit = True
