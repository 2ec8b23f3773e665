"""The address of each of a model's routes, and the header in which its provider expects the key."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, parse_qs, urlsplit

from runjury_contracts.agents.models import Connection, ModelProtocol

_AZURE_HOST = re.compile(r"\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$")
_DEPLOYMENT = re.compile(r"(?<=/openai)/deployments/[^/]+$")
_ENTRA_TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]+")


def route_of(connection: Connection, route: str) -> str:
    """The address of one of a model's routes, with the query that its base address has."""
    return _joined(connection.url, route)


@lru_cache(maxsize=1024)
def _joined(url: str, route: str) -> str:
    base = urlsplit(url)
    # Azure's portal gives the whole address of a route.
    path = base.path.rstrip("/").removesuffix(f"/{route}")
    if route == "messages" and not path.endswith("/v1"):
        # Anthropic's own client takes a base address without it.
        path += "/v1"
    elif not path and _AZURE_HOST.search(base.hostname or ""):
        path = "/openai/v1"
    elif route == "responses":
        # Azure has this route for the whole resource, and takes the deployment as the model's name.
        path = _DEPLOYMENT.sub("", path)
    return base._replace(path=f"{path}/{route}").geturl()


def with_key(headers: dict[str, str], key: str, url: str, protocol: ModelProtocol) -> dict[str, str]:
    """A model's own headers, and its key in each header that they do not set."""
    wanted = {"x-api-key": key} if protocol == "anthropic" else {"Authorization": f"Bearer {key}"}
    # Azure's v1 routes take a key as a bearer token too, as do proxies with addresses like Azure's.
    if protocol != "anthropic" and _is_azure(urlsplit(url)) and not _ENTRA_TOKEN.fullmatch(key):
        wanted["api-key"] = key
    own = set(map(str.lower, headers))
    return headers | {name: value for name, value in wanted.items() if name.lower() not in own}


def _is_azure(base: SplitResult) -> bool:
    """Behind a private name or an API gateway, only the path or the query shows it."""
    has_azures_form = "/openai/deployments/" in base.path or "api-version" in parse_qs(base.query)
    return has_azures_form or bool(_AZURE_HOST.search(base.hostname or ""))
