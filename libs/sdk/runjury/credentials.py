"""A server's address, and the key for it: one that is given, or the personal token that `runjury login` stored."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from runjury_client.api import Api
from runjury_kit.settings import SetupError
from runjury_kit.transport import HttpTransport


def connect(url: str, key: str | None) -> Api:
    """A server's API, with `key` or else the token that is stored for it. Call it inside the event loop.

    Neither value is quoted in an error, as either may hold a secret.
    """
    address = address_of(url)
    key = stored_token(address) if key is None else key
    if not key:
        raise SetupError(f"The server needs a key. Set RUNJURY_API_KEY, or run `runjury login --server {address}`.")
    if not (key.isascii() and key.isprintable()):
        raise SetupError("The key (RUNJURY_API_KEY) holds characters that no key has.")
    return Api(HttpTransport(address), key, waits_out_rate_limit=True)


def address_of(url: str) -> str:
    if not url:
        raise SetupError("No server is named. Give its address, or set RUNJURY_URL.")
    if not _is_server_address(url):
        raise SetupError("The server's address must look like https://host:port, with no user name or query.")
    return url.rstrip("/").removesuffix("/v1")


def _is_server_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        return parts.scheme in ("http", "https") and bool(host) and parts.port != 0 and not set(url) & set("@?# ")
    except ValueError:
        return False


_USUAL_PORTS = {"http": 80, "https": 443}


def file_of(address: str) -> Path:
    """The file of a server's token, which only its owner can read.

    Scheme, host, port and path all count, so that no token goes to another server, or unencrypted to its own.
    """
    parts = urlsplit(address)
    name = f"{parts.scheme}://{parts.hostname}:{parts.port or _USUAL_PORTS[parts.scheme]}{parts.path}"
    named = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    home = named if named.is_absolute() else Path(os.path.expanduser("~/.config"))  # noqa: PTH111 (it never raises)
    return home / "runjury" / "tokens" / quote(name, safe="")


def stored_token(address: str) -> str:
    """Empty if there is none."""
    with _handling(address, "read") as file, suppress(FileNotFoundError, NotADirectoryError):
        return file.read_text(encoding="ascii", errors="replace").strip()
    return ""


def store_token(address: str, token: str) -> None:
    with _handling(address, "written") as file:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # It is made with mode 600, whatever the umask and the mode of the file that it replaces.
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as new:
            new.write(f"{token}\n")
        Path(new.name).replace(file)


def forget_token(address: str) -> None:
    with _handling(address, "removed") as file:
        file.unlink(missing_ok=True)


@contextmanager
def _handling(address: str, verb: str) -> Iterator[Path]:
    file = file_of(address)
    try:
        yield file
    except OSError as error:
        raise SetupError(f"The stored token {file} cannot be {verb}: {error.strerror}.") from None
