"""The routes for whoever operates a process. They need no key."""

from collections.abc import Sequence

from fastapi import APIRouter, Response
from sqlalchemy import Connection, func, select

from runjury_kit.database import Database
from runjury_kit.database.columns import now
from runjury_kit.schema import Schema


def health_router(db: Database, schema: Schema) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/healthz")
    async def alive() -> dict[str, str]:
        return {"status": "ok"}

    @router.get("/readyz")
    async def ready() -> dict[str, str]:
        await db.read(lambda connection: connection.scalar(select(schema.outbox.c.id).limit(1)))
        return {"status": "ok"}

    return router


def metrics_router(db: Database, schemas: Sequence[Schema]) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/metrics")
    async def metrics() -> Response:
        from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

        registry = CollectorRegistry()
        outbox_age = Gauge(
            "runjury_outbox_age_seconds", "Age of the oldest unsent event.", ["service"], registry=registry
        )
        dead_letters = Gauge(
            "runjury_dead_letters", "Records that could not be handled.", ["service"], registry=registry
        )

        def measure(connection: Connection) -> None:
            for schema in schemas:
                oldest = connection.scalar(select(schema.outbox.c.created_at).order_by(schema.outbox.c.id).limit(1))
                outbox_age.labels(schema.service).set((now() - oldest).total_seconds() if oldest else 0)
                count = connection.execute(select(func.count()).select_from(schema.dead_letters)).scalar_one()
                dead_letters.labels(schema.service).set(count)

        await db.read(measure)
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return router
