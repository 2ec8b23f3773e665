"""A service's HTTP application."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.openapi.utils import get_openapi
from starlette.exceptions import HTTPException
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from runjury_kit.database.schema import Schema
from runjury_kit.service import Context, DirectEndpoint, Service, modules_named
from runjury_kit.web.addresses import hiding_addresses
from runjury_kit.web.errors import ProblemMiddleware, answer_with_problem
from runjury_kit.web.needs import describe_needs
from runjury_kit.web.paths import PathTable
from runjury_kit.web.router import Route, routes_of
from runjury_kit.web.routing import PROBLEMS, AnyCaller, SignedRoute, internal_router
from runjury_kit.web.signed import VerifiedRoute


class _App(FastAPI):
    direct: Mapping[str, DirectEndpoint]
    declared: PathTable[Route]
    app_for: Callable[[str, str], FastAPI]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        direct = self.direct.get(scope["path"]) if scope.get("method") == "POST" else None
        if direct:
            await direct(scope, receive, send)
        elif route := self.declared.find(scope.get("method", ""), scope["path"]):
            await self.app_for(route.method, route.path)(scope, receive, send)
        elif (others := self.declared.at(scope["path"])) and not any(
            old.matches(scope)[0] == Match.FULL for old in self.routes
        ):
            error = HTTPException(405, headers={"Allow": ", ".join(other.method for other in others)})
            await (await answer_with_problem(Request(scope), error))(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)


def build_app(schema: Schema, context: Context, service: Service, operations: Sequence[APIRouter] = ()) -> FastAPI:
    """The routes come from the service's `routes` modules, after the host's own `operations`."""
    context = replace(context, service=schema.service)

    def new_app(kind: type[Any]) -> Any:
        app = kind(
            title="Runjury",
            openapi_url=None,
            redirect_slashes=False,
            exception_handlers={HTTPException: answer_with_problem},
            telemetry={
                "tracer_provider": context.spans.provider,
                "tracing": context.spans.exporting,
                "exclude": lambda scope: not scope["path"].startswith("/v1/"),
                "operation_spans": False,
                "metrics": False,
                # It would record exception messages, which may quote a conversation.
                "logs": False,
            },
        )
        app.add_middleware(ProblemMiddleware)
        app.state.schema, app.state.context, app.state.service = schema, context, service.state
        return app

    routes = {(route.method, route.path): route for route in routes_of(schema.service)}

    @cache
    def app_for(method: str, path: str) -> FastAPI:
        route = routes[method, path]
        one: FastAPI = new_app(FastAPI)
        one.state.route = route
        one.router.add_api_route(
            path,
            hiding_addresses(route.endpoint) if route.is_public else route.endpoint,
            methods=[method],
            generate_unique_id_function=lambda _: route.name,
            route_class_override=VerifiedRoute,
            **{**route.options, "responses": PROBLEMS | route.options.get("responses", {})},
        )
        return one

    app: _App = new_app(_App)
    app.direct, app.declared, app.app_for = service.direct, PathTable(routes.values()), app_for
    described = internal_router()

    @described.get("/openapi.json")
    async def own_openapi(_: AnyCaller) -> dict[str, object]:
        for old in app.router.routes:
            if isinstance(old, SignedRoute):
                old.describe()
        public: dict[tuple[str, str], Any] = {key: app_for(*key).routes[0] for key in routes if routes[key].is_public}
        document = get_openapi(title="Runjury", version="1", routes=[*app.routes, *public.values()])
        for (method, path), served in public.items():
            route = routes[method, path]
            needs = describe_needs(served.dependant) | {"capabilities": route.capabilities}
            operation = document["paths"][path][method.lower()]
            operation |= {"x-needs": needs, "x-audited": route.audited} | ({"security": []} if route.anonymous else {})
        return document

    # The gateway's port is the public one, and has nothing under /internal.
    internal = [] if schema.service == "gateway" else [described]
    old_routers: dict[int, APIRouter] = {}
    for module in map(import_module, modules_named("routes", schema.service)):
        for found in (*getattr(module, "routers", ()), *vars(module).values()):
            if isinstance(found, APIRouter):
                old_routers[id(found)] = found
    for router in (*operations, *internal, *old_routers.values()):
        # `include_router` would analyse every route a second time, at start-up.
        app.router.routes += router.routes
    return app
