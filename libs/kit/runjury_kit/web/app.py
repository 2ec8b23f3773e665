"""A service's HTTP application."""

from collections.abc import Mapping, Sequence
from importlib import import_module

from fastapi import APIRouter, FastAPI
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from runjury_kit.schema import Schema
from runjury_kit.service import Context, Direct, Service
from runjury_kit.web.errors import ProblemMiddleware, answer_with_problem
from runjury_kit.web.routing import AnyCaller, SignedRoute, internal_router


class _App(FastAPI):
    direct: Mapping[str, Direct]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        direct = self.direct.get(scope["path"]) if scope.get("method") == "POST" else None
        await (direct or super().__call__)(scope, receive, send)


def build_app(schema: Schema, context: Context, service: Service, operations: Sequence[APIRouter] = ()) -> FastAPI:
    """The routes come from `routers` in the service's `routes` module, after the host's own `operations`."""
    app = _App(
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
    app.direct = service.direct
    app.add_middleware(ProblemMiddleware)
    app.state.schema, app.state.context, app.state.service = schema, context, service.state
    described = internal_router()

    @described.get("/openapi.json")
    async def own_openapi(_: AnyCaller) -> dict[str, object]:
        for route in app.router.routes:
            if isinstance(route, SignedRoute):
                route.describe()
        return app.openapi()

    # The gateway's port is the public one, and has nothing under /internal.
    internal = [] if schema.service == "gateway" else [described]
    for router in (*operations, *internal, *import_module(f"runjury_{schema.service}.routes").routers):
        # `include_router` would analyse every route a second time, at start-up.
        app.router.routes += router.routes
    return app
