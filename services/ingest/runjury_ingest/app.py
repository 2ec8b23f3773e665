"""Wires the ingest service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from runjury_ingest.inbox import inbox_of
from runjury_ingest.intake import Intake
from runjury_ingest.store import rejected
from runjury_kit.loops import repeat
from runjury_kit.service import Context, Service

TRIM_SECONDS = 30


@dataclass(frozen=True)
class Ingest:
    intake: Intake


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    intake = Intake(context)
    trim = partial(context.db.write, partial(rejected.trim, most_bytes=context.settings.max_rejected_bytes))
    yield Service(Ingest(intake), loops=[partial(repeat, trim, TRIM_SECONDS)], inbox=inbox_of(intake))
