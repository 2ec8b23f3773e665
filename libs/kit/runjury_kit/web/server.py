"""Serving an application on a port until the process is told to stop."""

import asyncio
import math
import signal
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp
from yarl import URL

from runjury_kit.loops import repeat, running
from runjury_kit.memory import resume_collection
from runjury_kit.settings import Settings, SetupError
from runjury_kit.telemetry.exporters import exporting
from runjury_kit.telemetry.traces import has_collector
from runjury_kit.web.admission import Admission

MEASURE_SECONDS = 15
LAST_WORDS_SECONDS = 4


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


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, shutdown_seconds: float) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            # Longer than clients and load balancers keep an idle connection, so that they are the ones to close it.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=math.ceil(shutdown_seconds),
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Uvicorn raises the signal again once it has stopped, which would cut short the rest of our shutdown.
        yield


async def serve(app: FastAPI, listener: socket.socket, settings: Settings, *, name: str = "runjury") -> None:
    """Return after SIGINT or SIGTERM, once open requests are answered or their time is up."""
    server = _Server(Admission(app, settings), settings.shutdown_seconds)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, server.handle_exit, number, None)
    # A scrape measures for itself. A collector is sent what was last measured.
    measuring = [partial(repeat, app.state.probes.measure, MEASURE_SECONDS)] if has_collector("METRICS") else []
    with exporting(name):
        async with running(measuring):
            resume_collection()
            await server.serve([listener])
            # Uvicorn cancels what is late and does not wait, but a turn that is cut short has yet to be recorded.
            if late := server.server_state.tasks:
                await asyncio.wait(late, timeout=LAST_WORDS_SECONDS)


@asynccontextmanager
async def serving_probes(app: FastAPI, listener: socket.socket) -> AsyncIterator[None]:
    """The application's probes and metrics on a second port, which stays open while the first is drained."""
    server = _Server(app.state.probes.app(), 1)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving
