"""Serving an application on a port until the process is told to stop."""

import asyncio
import logging
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp
from yarl import URL

from runjury_kit.memory import settle
from runjury_kit.settings import SetupError


def log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s %(message)s")
    logging.getLogger("runjury_kit").setLevel(logging.INFO)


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
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Uvicorn raises the signal again once it has stopped, which would cut short the rest of our shutdown.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self.handle_exit, number, None)
        yield


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Return after SIGINT or SIGTERM, once open requests are answered."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Longer than clients and load balancers keep an idle connection, so that they are the ones to close it.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    settle()
    await _Server(config).serve([listener])
