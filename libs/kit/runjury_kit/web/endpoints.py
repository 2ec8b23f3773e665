"""Serves one declared route with FastAPI, by the rules that all routes share."""

import warnings
from collections.abc import Callable, Coroutine, Iterator, Mapping
from typing import Any, get_args, get_origin

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.datastructures import MutableHeaders

from runjury_base.field_errors import explain, naming_the_check, suggest
from runjury_base.problems import FieldError, invalid, refuse_any
from runjury_kit.addresses import handling_addresses, hiding_addresses
from runjury_kit.keyring import CALLER_HEADER
from runjury_kit.service import Context
from runjury_kit.web.bodies import parse_body, read_body
from runjury_kit.web.errors import PROBLEM_TYPE
from runjury_kit.web.router import Route

# FastAPI silences this itself, but not for a body whose model is built at first use, as ours are to start sooner.
warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)

_PROBLEM_RESPONSE = {
    "description": "A problem document that says what is wrong, and for invalid input in which field.",
    "content": {PROBLEM_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def add_route(app: FastAPI, route: Route) -> None:
    """Make `route` the one route of `app`."""
    options = dict(route.options)
    responses = {"default": _PROBLEM_RESPONSE, **options.pop("responses", {})}
    extra = {"x-needs": route.needs, "x-audited": route.audited, **options.pop("openapi_extra", {})}
    if route.anonymous:
        extra["security"] = []
    app.state.route = route
    app.router.add_api_route(
        route.path,
        hiding_addresses(route.endpoint) if route.is_public else route.endpoint,
        methods=[route.method],
        responses=responses,
        openapi_extra=extra,
        generate_unique_id_function=lambda _: route.name,
        route_class_override=_SignedRoute,
        **options,
    )


class _ParsedRequest(Request):
    """A request whose body has been read already, by our rules rather than the framework's."""

    def __init__(self, request: Request, body: bytes, document: Any) -> None:
        super().__init__(request.scope, request.receive)
        self._bytes = body
        self._document = document

    async def body(self) -> bytes:
        return self._bytes

    async def json(self) -> Any:
        return self._document


class _SignedRoute(APIRoute):
    """Checks the gateway's signature before anything is read, and words validation errors for people."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_signed(request: Request) -> Response:
            context: Context = request.app.state.context
            route: Route = request.app.state.route
            body_type = route.body_type
            signature = request.headers.get(CALLER_HEADER, "")
            caller = context.keyring.verify(signature, request.method, request.scope["raw_path"].decode())
            request.state.caller = caller
            if request.scope["query_string"] and route.is_public and not route.any_query:
                refuse_any(_query_errors(request, route.query_types))
            body = await read_body(request, context.settings.limits)
            document = parse_body(body, context.settings.limits, body_type) if body and body_type else None
            if body_type:
                # Whatever the caller called it, it is JSON: `curl -d` calls it a form.
                MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            try:
                async with handling_addresses(context.keyring, request.app.state.service, caller, body) as restored:
                    request.state.restored = restored
                    return await handle(_ParsedRequest(request, body, document))
            except RequestValidationError as failure:
                raise invalid(*(_explain(error, body_type, document) for error in failure.errors())) from None

        return handle_signed


def _explain(error: dict[str, Any], body_type: Any, document: Any) -> FieldError:
    part, *location = error["loc"]
    if not location and error["type"] == "missing":
        error = {**error, "type": "value_error", "ctx": {"error": "The request needs a JSON body."}}
    return naming_the_check(explain({**error, "loc": location}, body_type if part == "body" else Any), document)


def _query_errors(request: Request, types: Mapping[str, Any]) -> Iterator[FieldError]:
    """A query that the route would only partly read is refused, since a mistyped filter would match everything."""
    seen = set()
    for name, _ in request.query_params.multi_items():
        if name not in types:
            yield FieldError.at([name[:100]], f"unknown parameter{suggest(name, types) or '; this route takes none'}")
        elif name in seen and not _is_list(types[name]):
            yield FieldError.at([name], "takes one value, but is given several")
        seen.add(name)


def _is_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))
