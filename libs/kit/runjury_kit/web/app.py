"""A service's HTTP application."""

from collections.abc import Callable
from importlib import import_module

from fastapi import FastAPI
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from runjury_kit.service import Context, Service, modules_named
from runjury_kit.web.catalogue import ListedRoute, RouteTable, listed_routes
from runjury_kit.web.endpoints import add_route
from runjury_kit.web.errors import ProblemMiddleware, answer_with_problem, problem_response
from runjury_kit.web.probes import Probes
from runjury_kit.web.router import routes_in


class BareApp(FastAPI):
    """FastAPI with our errors and telemetry, a service's state, and as yet no routes."""

    def __init__(self, context: Context, state: object) -> None:
        super().__init__(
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
        self.add_middleware(ProblemMiddleware)
        self.state.context = context
        self.state.service = state


class ServiceApp(BareApp):
    """Hands each call to its declared route, or else to the plain FastAPI routes that this application includes.

    FastAPI takes milliseconds to analyse a route, and `runjury run` calls few of them. So a declared route is
    imported, and gets a small application of its own, only when it is first called.
    """

    def __init__(
        self,
        context: Context,
        service: Service,
        probes: Probes | None = None,
        other_paths: Callable[[], ASGIApp] | None = None,
    ) -> None:
        """`other_paths` serves what is no part of the API."""
        super().__init__(context, service.state)
        self.direct = service.direct
        self.state.probes = probes
        is_gateway = context.service == "gateway"
        # A deployment's gateway has the public port, which is no place for metrics.
        plain = [probes.router(with_metrics=context.embedded or not is_gateway)] if probes else []
        if is_gateway:
            # Its callers bring a key and no signature, so its routes are FastAPI's own.
            modules = map(import_module, modules_named("routes", "gateway"))
            plain += [module.router for module in modules if hasattr(module, "router")]
        for router in plain:
            self.include_router(router)
        self._plain_paths = {route.path for router in plain for route in router.routes if isinstance(route, APIRoute)}
        self._other_paths = other_paths
        own = (route for route in listed_routes() if route.service == context.service)
        self._table = RouteTable(route for route in own if route.path not in self.direct)
        self._apps: dict[tuple[str, str], FastAPI] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method = scope.get("method", "")
        path = scope["path"]
        answer: ASGIApp
        if method == "POST" and path in self.direct:
            answer = self.direct[path]
        elif route := self._table.find(method, path):
            answer = self._app_of(route)
        elif allowed := self._table.methods_at(path):
            answer = problem_response(HTTPException(405, headers={"Allow": ", ".join(allowed)}))
        elif self._other_paths and method and not self._is_own(path):
            answer = self._other_paths()
        else:
            answer = super().__call__
        await answer(scope, receive, send)

    def _is_own(self, path: str) -> bool:
        return path in self._plain_paths or f"{path}/".startswith(("/v1/", "/internal/"))

    def _app_of(self, listed: ListedRoute) -> FastAPI:
        key = listed.method, listed.path
        if key not in self._apps:
            [route] = (route for route in routes_in(listed.module) if (route.method, route.path) == key)
            app = BareApp(self.state.context, self.state.service)
            add_route(app, route)
            self._apps[key] = app
        return self._apps[key]
