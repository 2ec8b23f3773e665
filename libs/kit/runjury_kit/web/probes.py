"""The routes for whoever operates a process. They need no key."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from fastapi import APIRouter, FastAPI, Response
from sqlalchemy import select

from runjury_base.problems import Unavailable
from runjury_kit.database import Database
from runjury_kit.database.schema import Schema
from runjury_kit.web.errors import ProblemMiddleware

DATABASE_TIMEOUT_SECONDS = 2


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


async def reach_database(db: Database, schema: Schema, within: float = DATABASE_TIMEOUT_SECONDS) -> None:
    """Raises Unavailable unless the database answers in time."""
    try:
        async with asyncio.timeout(within):
            await db.read(lambda connection: connection.scalar(select(schema.outbox.c.id).limit(1)))
    except TimeoutError:
        raise Unavailable("The database does not answer.") from None
