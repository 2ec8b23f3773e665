"""Measures what waits in the database."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection, func, select

from runjury_base.problems import Unavailable
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database import Database
from runjury_kit.database.columns import now
from runjury_kit.database.schema import Schema
from runjury_kit.telemetry import metrics

TIMEOUT_SECONDS = 3
_GAUGES = (metrics.outbox_age, metrics.outbox_events, metrics.dead_letters, metrics.jobs_waiting)


async def measure_backlog(db: Database, schemas: Sequence[Schema], room: int = 0) -> None:
    """Set the gauges. It never fails, since the other metrics matter most when the database is down."""
    measured: dict[Schema, Sequence[float | None]] = dict.fromkeys(schemas, [None] * len(_GAUGES))
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            measured |= await db.read(lambda connection: {one: _backlog(connection, one) for one in schemas})
    for schema, values in measured.items():
        for gauge, value in zip(_GAUGES, values, strict=True):
            gauge.set(value, service=schema.service)
        metrics.writes_refused.set(_refuses_writes(db, room), service=schema.service)


def _refuses_writes(db: Database, room: int) -> int:
    try:
        db.ensure_writable(room)
    except Unavailable:
        return 1
    return 0


def _backlog(connection: Connection, schema: Schema) -> tuple[float, int, int, int]:
    oldest = connection.scalar(select(schema.outbox.c.created_at).order_by(schema.outbox.c.id).limit(1))
    due = (select(func.count()).where(jobs.c.ready_at <= now()) for jobs in schema.job_tables)
    return (
        (now() - oldest).total_seconds() if oldest else 0,
        Outbox(schema.outbox).length(connection),
        connection.execute(select(func.count()).select_from(schema.dead_letters)).scalar_one(),
        sum(connection.execute(query).scalar_one() for query in due),
    )
