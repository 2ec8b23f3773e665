"""Wires the gateway."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runjury_gateway.door import Door
from runjury_kit.service import Context, Service


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    yield Service(state=Door(context))
