"""Refuses a query that a route would only partly read, since a mistyped filter would otherwise match everything."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from fastapi import Request
from fastapi.dependencies.models import Dependant

from runjury_base.field_errors import suggest
from runjury_base.problems import FieldError, refuse_any

_OTHERS_PROTOCOLS = {("POST", "/v1/traces"), ("GET", "/v1/models"), ("GET", "/v1/models/{model}")}
"""OpenTelemetry's and OpenAI's clients call these, and may add parameters of their own, such as `api-version`."""


def require_known_query(request: Request, path: str, route: Dependant) -> None:
    """`path` is the route's template. Raises Refused."""
    if request.scope["query_string"] and path.startswith("/v1/") and (request.method, path) not in _OTHERS_PROTOCOLS:
        refuse_any(_errors(request, dict(_parameters(route))))


def _errors(request: Request, types: dict[str, Any]) -> Iterator[FieldError]:
    seen = set()
    for name, _ in request.query_params.multi_items():
        if name not in types:
            yield FieldError.at([name[:100]], f"unknown parameter{suggest(name, types) or '; this route takes none'}")
        elif name in seen and not _is_list(types[name]):
            yield FieldError.at([name], "takes one value, but is given several")
        seen.add(name)


def _parameters(dependant: Dependant) -> Iterator[tuple[str, Any]]:
    """The name and the type of each query parameter."""
    for parameter in dependant.query_params:
        yield parameter.alias, parameter.field_info.annotation
    for dependency in dependant.dependencies:
        yield from _parameters(dependency)


def _is_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))
