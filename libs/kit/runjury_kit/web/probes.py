"""The routes for whoever operates a process. They need no key."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from fastapi import APIRouter, FastAPI, Response

from runjury_base.problems import Unavailable
from runjury_kit.web.errors import ProblemMiddleware


async def _nothing() -> None:
    """A process without a database is always ready, and has nothing to measure."""


@dataclass(frozen=True)
class Probes:
    """How a process tells whether it is alive and ready, and what it measures."""

    stalled: Callable[[], Sequence[str]] = tuple
    """The topics whose consumers stand still."""
    ensure_ready: Callable[[], Awaitable[None]] = _nothing
    """Raises Unavailable."""
    measure: Callable[[], Awaitable[None]] = _nothing
    """Brings the gauges up to date."""

    def router(self, *, with_metrics: bool) -> APIRouter:
        router = APIRouter(include_in_schema=False)

        @router.get("/healthz")
        async def alive() -> dict[str, str]:
            if topics := self.stalled():
                raise Unavailable(f"Reading has stalled on: {', '.join(topics)}.")
            return {"status": "ok"}

        @router.get("/readyz")
        async def ready() -> dict[str, str]:
            await self.ensure_ready()
            return {"status": "ok"}

        async def metrics() -> Response:
            from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

            await self.measure()
            return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

        if with_metrics:
            router.add_api_route("/metrics", metrics)
        return router

    def app(self) -> FastAPI:
        """An application for a port that serves only the probes and the metrics."""
        app = FastAPI(openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False})
        app.add_middleware(ProblemMiddleware)
        app.include_router(self.router(with_metrics=True))
        return app
