"""The server and the key that a client is given, checked before anything is sent."""

from urllib.parse import urlsplit

from runjury.logins import stored_token
from runjury_client.api import Api
from runjury_kit.settings import SetupError
from runjury_kit.transport import HttpTransport


def connect(url: str, key: str | None) -> Api:
    """Call it inside the event loop. For a `key` of None it takes the token that is stored for that server.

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
