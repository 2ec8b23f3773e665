"""The platform as `runjury serve` runs it: the API and the console behind one port."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_embedded.platform import open_platform
from runjury_kit.asgi import ASGIApp
from runjury_kit.resealing import name_a_wrong_key
from runjury_kit.service import SERVICES, ensure_storage, schema_of
from runjury_kit.settings import Settings
from runjury_kit.telemetry.backlog import measure_backlog
from runjury_kit.transport import AppTransport
from runjury_kit.web.app import ServiceApp
from runjury_kit.web.errors import ProblemMiddleware
from runjury_kit.web.probes import Probes
from runjury_registry.keys import store as keys
from runjury_registry.organizations.bootstrap import first_admin, first_key

FIRST_ADMIN = "admin@localhost"


@dataclass(frozen=True)
class NewCredentials:
    """The credentials that this start had to create, and that nobody knows yet."""

    key: str | None = field(repr=False)
    password: str | None = field(repr=False)
    """That of FIRST_ADMIN."""


@asynccontextmanager
async def open_server(
    data: Path, settings: Settings, *, sample: bool = False
) -> AsyncIterator[tuple[ServiceApp, NewCredentials]]:
    """Yields the public application, which serves the console too, and any new credentials for it."""

    @cache
    def open_console() -> ASGIApp:
        # The console is loaded when it is first asked for.
        from runjury_console.app import build_console
        from runjury_console.web.context import Site

        return ProblemMiddleware(build_console(Site(AppTransport(lambda: app), settings, sample)))

    async with open_platform(data, settings) as platform:
        token = keys.new_token()
        password = secrets.token_urlsafe(18)
        if settings.bootstrap_admin:
            await first_admin(platform.registry, settings.require("bootstrap_admin"))
        admin = await first_admin(platform.registry, f"{FIRST_ADMIN}:{password}")
        first = await platform.registry.change(DEFAULT_ORGANIZATION, lambda tenant: first_key(tenant, token))
        context, service = platform.services["gateway"]

        await name_a_wrong_key(platform.db, schema_of("registry"), context.keyring)

        probes = Probes(
            ensure_ready=partial(ensure_storage, platform.db, schema_of("gateway"), room=settings.max_event_bytes),
            measure=partial(
                measure_backlog, platform.db, [schema_of(name) for name in SERVICES], settings.max_event_bytes
            ),
        )
        app = ServiceApp(context, service, probes, other_paths=open_console)
        yield app, NewCredentials(token if first else None, password if admin else None)
