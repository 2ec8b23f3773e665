"""Hashing passwords, off the event loop and only a few at a time."""

import asyncio
import secrets
import unicodedata
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache
from typing import TYPE_CHECKING

from pydantic import SecretStr

from runjury_base.problems import Refused

if TYPE_CHECKING:
    from argon2 import PasswordHasher

MOST_WAITING = 64
# Its own threads, so that a flood of sign-ins takes neither all memory nor the threads that other work needs.
_threads = ThreadPoolExecutor(2, "passwords")
_waiting: set[object] = set()


@asynccontextmanager
async def place_in_line() -> AsyncIterator[None]:
    """Bounds how many callers without credentials wait for a hash. Raises Refused when the line is full."""
    if len(_waiting) >= MOST_WAITING:
        raise Refused(429, "Too many people are signing in at once. Try again in a moment.", retry_after=2)
    _waiting.add(place := object())
    try:
        yield
    finally:
        _waiting.remove(place)


async def hashed(password: SecretStr) -> str:
    return await asyncio.wrap_future(_threads.submit(lambda: _hasher().hash(_plain(password))))


async def matches(password: SecretStr, stored: str | None) -> bool:
    """Whether the password fits the stored hash. It takes just as long when nothing is stored."""
    return await asyncio.wrap_future(_threads.submit(_matches, password, stored))


def _matches(password: SecretStr, stored: str | None) -> bool:
    from argon2.exceptions import VerifyMismatchError

    dummy = _dummy_hash()
    try:
        return _hasher().verify(stored or dummy, _plain(password))
    except VerifyMismatchError:
        return False


def _plain(password: SecretStr) -> bytes:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", password.get_secret_value()).encode(errors="replace")


@cache
def _hasher() -> "PasswordHasher":
    from argon2 import PasswordHasher

    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


@cache
def _dummy_hash() -> str:
    return _hasher().hash(secrets.token_bytes())
