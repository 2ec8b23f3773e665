"""Reads RUNJURY_DATABASE_URL as libpq would. asyncpg knows most of its options, and sends the rest to the server."""

import os
import ssl
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from runjury_kit.settings import SetupError

CONNECT_SECONDS = 5
_KEEPALIVES = ("keepalives_idle", "keepalives_interval", "keepalives_count")
_NEEDLESS = {"keepalives", "sslsni", "sslcompression", "fallback_application_name", "pgbouncer", "supa"}
"""They ask for what happens anyway, or are meant for another driver."""


class PostgresUrl(NamedTuple):
    dsn: str
    """For asyncpg."""
    connect_seconds: int
    keepalives: dict[str, int]
    """The server's settings, by name. Its probes keep a connection open as well as a client's would."""


def read_url(url: str) -> PostgresUrl:
    """Raises SetupError, in words that quote no part of the address."""
    scheme, _, rest = url.partition("://")
    if scheme.partition("+")[0] not in ("postgres", "postgresql"):
        raise SetupError("RUNJURY_DATABASE_URL must start with postgresql://.")
    place, _, query = rest.partition("?")
    options = {name: value for name, value in parse_qsl(query) if name not in _NEEDLESS}
    if options.pop("gssencmode", None) == "require":
        raise SetupError("RUNJURY_DATABASE_URL has gssencmode=require, which Runjury lacks. Use sslmode=verify-full.")
    if options.pop("channel_binding", None) == "require":
        # asyncpg cannot bind. What binding guards against, a server that is not the one named, verifying does too.
        options["sslmode"] = "verify-full"
        options.setdefault("sslrootcert", os.environ.get("PGSSLROOTCERT") or "system")
    if options.get("sslrootcert") == "system":
        options["sslmode"] = "verify-full"
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or ""
    connect_seconds = _number(options, "connect_timeout") or CONNECT_SECONDS
    keepalives = {f"tcp_{name}": number for name in _KEEPALIVES if (number := _number(options, name))}
    return PostgresUrl(f"postgresql://{place}?{urlencode(options)}", connect_seconds, keepalives)


def _number(options: dict[str, str], name: str) -> int:
    """Takes the option out. Zero stands for its default."""
    text = options.pop(name, "0")
    if not (text.isdecimal() and len(text) < 9):
        raise SetupError(f"RUNJURY_DATABASE_URL has a {name} that is not a whole number.")
    return int(text)
