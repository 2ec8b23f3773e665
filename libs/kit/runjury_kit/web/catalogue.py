"""The catalogue of every route. `make contracts` writes it from the routes, and the gateway passes calls on by it."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import runjury_contracts
from runjury_base.documents import JsonObject

SCHEMAS = Path(runjury_contracts.__file__).parent / "schemas"


class ListedRoute(NamedTuple):
    method: str
    path: str
    service: str
    module: str
    anonymous: bool
    needs: JsonObject
    """As `x-needs` in the API's description."""


@cache
def listed_routes() -> list[ListedRoute]:
    return [ListedRoute(**fields) for fields in json.loads((SCHEMAS / "routes.json").read_bytes())]
