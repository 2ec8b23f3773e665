"""Real servers for tests, and empty databases on them."""

import asyncio
import os
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import asyncpg
import pytest

from deploy.local.programs import UnavailableError
from deploy.local.server import Server

AnyServer = TypeVar("AnyServer", bound=Server)


def own_server(kind: Callable[[], AnyServer]) -> AnyServer:
    """A server to enter with `with`, which the test may stop, crash and start.

    Where it is not installed the test is skipped, except in CI, where a skip would hide that nothing was tested.
    """
    try:
        return kind()
    except UnavailableError as error:
        reason = str(error)
    if os.environ.get("CI", "").lower() in {"true", "1"}:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@contextmanager
def fresh_database(postgres_url: str) -> Iterator[str]:
    """Yields the URL of a new, empty database, and drops it even if connections to it are still open."""
    name = f"test_{uuid.uuid4().hex}"
    query(postgres_url, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(postgres_url)._replace(path=f"/{name}").geturl()
    finally:
        query(postgres_url, f"DROP DATABASE {name} WITH (FORCE)")


def query(url: str, statement: str) -> list:
    async def execute() -> list:
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetch(statement)
        finally:
            await connection.close()

    # On a thread of its own, because the caller's thread may already be running an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, execute()).result()
