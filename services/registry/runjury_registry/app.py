"""Wires the registry."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runjury_contracts.access import DEFAULT_ORGANIZATION
from runjury_kit.loops import persist
from runjury_kit.service import Context, Service
from runjury_registry.store import keys, organizations
from runjury_registry.tenant import Registry, Tenant


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    def found(tenant: Tenant) -> None:
        organizations.create(tenant)
        if token := context.settings.bootstrap_key:
            keys.bootstrap(tenant, token.get_secret_value().strip())

    registry = Registry(context)
    await persist(lambda: registry.change(DEFAULT_ORGANIZATION, found))
    yield Service(state=registry)
