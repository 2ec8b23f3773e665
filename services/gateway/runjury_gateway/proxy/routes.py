"""Takes every call under /v1, and finds its owner in the catalogue."""

from functools import cache
from urllib.parse import quote

from runjury_base.problems import Problem, Refused
from runjury_contracts.access.callers import Caller
from runjury_gateway.authenticator import Authenticator
from runjury_gateway.proxy.vendors import answer_vendors_client
from runjury_kit.asgi import Request
from runjury_kit.service import Context
from runjury_kit.transport import Reply
from runjury_kit.web.bodies import read_body
from runjury_kit.web.catalogue import ListedRoute, RouteTable, listed_routes
from runjury_kit.web.errors import wrong_method

SIGN_IN_BYTES = 64 * 1024
_METHODS = ("DELETE", "GET", "PATCH", "POST", "PUT")
_PASSED_IN = ("idempotency-key", "content-type", "ce-")
_PASSED_OUT = ("content-type", "content-disposition", "retry-after", "allow")
_NOBODY = Caller(organization="", key="", scopes=[])


async def pass_on(context: Context, authenticator: Authenticator, request: Request) -> Reply:
    if request.method not in _METHODS:
        return wrong_method(_METHODS)
    if reply := await answer_vendors_client(context, authenticator, request):
        return reply
    route = _public_routes().find(request.method, request.path)
    if route and route.anonymous:
        reply = await _sign_in(request, context, route)
    else:
        reply = await _forward(request, context, authenticator, route)
    headers = {name: reply.headers[name] for name in _PASSED_OUT if name in reply.headers}
    return Reply(reply.status, headers, reply.body)


async def _forward(
    request: Request, context: Context, authenticator: Authenticator, route: ListedRoute | None
) -> Reply:
    caller = await authenticator.caller_of(request.headers)
    # A wrong path or method needs what the nearest route needs, and then gets that route's service's 404 or 405.
    route = route or _public_routes().nearest(request.path)
    if route:
        caller.require(*route.needs["capabilities"])
    if route is None or route.service == "gateway":
        raise Refused(404, "There is no such route. /openapi.json lists them.")
    headers = {name: value for name, value in request.headers.items() if name.startswith(_PASSED_IN)}
    body = await read_body(request, context.settings.limits)
    reply = await context.peer(route.service).forward(caller, request.method, _target(request), headers, body)
    if route.service == "registry" and request.method != "GET" and reply.status < 300:
        authenticator.expire()
    return reply


async def _sign_in(request: Request, context: Context, route: ListedRoute) -> Reply:
    body = await read_body(request, context.settings.limits.model_copy(update={"max_body_bytes": SIGN_IN_BYTES}))
    reply = await context.peer(route.service).forward(_NOBODY, route.method, request.path, {}, body)
    # Between services 401 means a bad signature, so the registry turns a person away with 403.
    if reply.status == 403:
        raise Refused(401, Problem.model_validate_json(reply.body).detail)
    return reply


@cache
def _public_routes() -> RouteTable:
    return RouteTable(route for route in listed_routes() if route.path.startswith("/v1/"))


def _target(request: Request) -> str:
    path, query = (quote(part, safe="%/&=+") for part in (request.raw_path, request.raw_query))
    # As everywhere at the edge, NUL becomes U+FFFD.
    return f"{path}?{query}".removesuffix("?").replace("%00", "%EF%BF%BD")
