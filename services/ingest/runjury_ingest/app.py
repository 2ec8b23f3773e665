"""Wires the ingest service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runjury_kit.service import Context, Service


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    yield Service()
