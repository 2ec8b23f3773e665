"""The platform behind a port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI

from runjury_contracts.access import DEFAULT_ORGANIZATION
from runjury_embedded.platform import open_platform
from runjury_kit.service import SERVICES, schema_of
from runjury_kit.settings import Settings
from runjury_kit.web.probes import health_router, metrics_router
from runjury_registry.store import keys


@asynccontextmanager
async def open_server(data: Path, settings: Settings) -> AsyncIterator[tuple[FastAPI, str | None]]:
    """Yields the public application, and the first key if one had to be made up now."""
    async with open_platform(data, settings) as platform:
        token = keys.new_token()
        first = await platform.registry.change(DEFAULT_ORGANIZATION, lambda tenant: keys.bootstrap(tenant, token))
        schemas = [schema_of(name) for name in SERVICES]
        operations = [health_router(platform.db, schema_of("gateway")), metrics_router(platform.db, schemas)]
        yield platform.app("gateway", operations), token if first else None
