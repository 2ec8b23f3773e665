"""The platform as `runjury run` and `Client.local()` use it. It starts with no more than a run needs."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from runjury_base.functions import Functions
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_directory.client import directory_of
from runjury_embedded.platform import Platform, open_platform
from runjury_gateway import chat, guard
from runjury_gateway.authenticator import Authenticator
from runjury_gateway.proxy.routes import pass_on
from runjury_kit.asgi import ASGIApp, Receive, Scope, Send
from runjury_kit.service import SERVICES, Service
from runjury_kit.settings import load_settings
from runjury_kit.transport import AppTransport, Transport
from runjury_kit.web.app import ServiceApp
from runjury_registry.keys import store as keys

PRIVATE_COPY_SECONDS = 7 * 24 * 3600
"""Longer than on a server: the folder is its user's own, and often has no published model to judge with instead."""
FOR_A_RUN = ("registry", "orchestrator")


@dataclass(frozen=True)
class LocalPlatform:
    transport: Transport
    key: str = field(repr=False)


@asynccontextmanager
async def open_local(
    data: Path, *, resume: bool = False, functions: Mapping[str, Functions] | None = None
) -> AsyncIterator[LocalPlatform]:
    """Unless `resume` is set, runs that were left unfinished stay so. `functions` are theirs, by run id."""
    settings = load_settings()
    if "private_copy_seconds" not in settings.model_fields_set:
        settings = settings.model_copy(update={"private_copy_seconds": PRIVATE_COPY_SECONDS})
    at_once = SERVICES if resume else FOR_A_RUN
    async with open_platform(
        data, settings, at_once=at_once, resume=resume, grace_seconds=1, functions=functions
    ) as platform:
        key = await platform.registry.change(DEFAULT_ORGANIZATION, keys.renew_built_in)
        app = await _public_app(platform)
        yield LocalPlatform(AppTransport(lambda: app), key)


async def _public_app(platform: Platform) -> ASGIApp:
    """The gateway, of which only the proxy is loaded until something else is called."""
    context = platform.context("gateway")
    authenticator = Authenticator(context, await directory_of(context))
    proxy = ServiceApp(context, Service(proxy=partial(pass_on, context, authenticator)))

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # A server waits for room on its disk. Here the caller would wait with it, for a run that cannot go on.
        platform.db.ensure_writable()
        if scope["path"].startswith("/v1/") and not scope["path"].startswith((*chat.PATHS.values(), guard.PREFIX)):
            await proxy(scope, receive, send)
        else:
            await platform.call("gateway", scope, receive, send)

    return app
