"""Passwords: hashing a few at a time, off the event loop, and the limit on wrong ones."""

import asyncio
import math
import secrets
import unicodedata
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from pydantic import SecretStr

from runjury_base.problems import Refused
from runjury_kit.database.statements import lock
from runjury_registry.people.tables import guesses
from runjury_registry.tenant import Tenant

if TYPE_CHECKING:
    from argon2 import PasswordHasher

MOST_GUESSES = 10
GUESS_WINDOW = timedelta(minutes=15)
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


def count_guess(tenant: Tenant, email: str, now: datetime) -> None:
    """Count a guess. Call it before the password is checked, so that simultaneous guesses count too.

    An address that nobody has is counted like any other. Raises Refused, with a 429.
    """
    account = _locked_account(tenant, email)
    row = tenant.row(guesses, guesses.c.account == account, guesses.c.since > now - GUESS_WINDOW)
    tries = row.tries if row else 0
    since = row.since if row else now
    if tries >= MOST_GUESSES:
        seconds = math.ceil((since + GUESS_WINDOW - now).total_seconds())
        minutes = math.ceil(seconds / 60)
        raise Refused(429, f"Too many wrong passwords. Try again in {minutes} min.", retry_after=seconds)
    tenant.put(guesses, account=account, tries=tries + 1, since=since)


def forget_guesses(tenant: Tenant, email: str) -> None:
    tenant.delete(guesses, guesses.c.account == _locked_account(tenant, email))


def _locked_account(tenant: Tenant, email: str) -> str:
    # Hashed, because people type their password into the address field.
    account = tenant.keyring.mac("guesses", f"{tenant.organization} {email}".encode()).hex()
    lock(tenant.connection, "guesses", account)
    return account
