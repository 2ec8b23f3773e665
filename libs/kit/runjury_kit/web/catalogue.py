"""The catalogue of every route. `make contracts` writes it from the routes, and the gateway passes calls on by it."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from runjury_base.documents import JsonObject
from runjury_kit.service import SERVICES
from runjury_kit.web.router import routes_of

FILE = Path(str(files("runjury_contracts") / "schemas" / "routes.json"))


@dataclass(frozen=True)
class ListedRoute:
    method: str
    path: str
    service: str
    module: str
    anonymous: bool
    needs: JsonObject
    """As `x-needs` in the API's description."""


@cache
def listed_routes() -> list[ListedRoute]:
    return [ListedRoute(**fields) for fields in json.loads(FILE.read_bytes())]


def catalogue_text() -> str:
    """What the file should hold, with a line for each route."""
    listed = [
        ListedRoute(route.method, route.path, service, route.endpoint.__module__, route.anonymous, route.needs)
        for service in SERVICES
        for route in routes_of(service)
    ]
    listed.sort(key=lambda route: (route.path, route.method, route.service))
    lines = ",\n".join(json.dumps(asdict(route)) for route in listed)
    return f"[\n{lines}\n]\n"


if __name__ == "__main__":
    FILE.write_text(catalogue_text(), encoding="utf-8")
