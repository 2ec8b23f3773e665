"""Runs the services in this process. One that is not open yet is opened when it is called, or sent an event."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from runjury_base.functions import Functions
from runjury_directory.client import directory_of
from runjury_embedded import folder
from runjury_embedded.database import FolderDatabase, open_database
from runjury_embedded.relay import Relay
from runjury_erasure.orders import ErasingConsumer
from runjury_kit.asgi import Receive, Scope, Send
from runjury_kit.bus.consumer import Consumer
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.migrations import migrate
from runjury_kit.keyring import Keyring, keyring_of
from runjury_kit.loops import LoopGroup, until_available
from runjury_kit.peers import Peer
from runjury_kit.service import SERVICES, Context, Service, SharedResources, open_service, schema_of
from runjury_kit.settings import Settings
from runjury_kit.telemetry.traces import Tracing, tracing
from runjury_kit.transport import AppTransport
from runjury_kit.web.app import ServiceApp
from runjury_registry.tenant import Registry

LATER_SECONDS = 5
"""How long a service that nothing has needed waits before it looks for work that an earlier process left."""


class Platform:
    """The services of one data folder."""

    def __init__(
        self, database: FolderDatabase, settings: Settings, keyring: Keyring, *, resume: bool, grace_seconds: float
    ) -> None:
        self.db = database.db
        self.services: dict[str, tuple[Context, Service]] = {}
        """Those that are open."""
        self.app = cache(lambda name: ServiceApp(*self.services[name]))
        self.functions: dict[str, Functions] = {}
        """By run. Its services share them."""
        self._stored = database.stored
        self._resources = AsyncExitStack()
        self._new_context = partial(
            Context,
            settings=settings,
            keyring=keyring,
            db=self.db,
            peer=cache(lambda name: Peer(name, AppTransport(lambda: partial(self.call, name)), keyring)),
            shared=SharedResources(self._resources),
            embedded=True,
            resume=resume,
            functions=self.functions,
            grace_seconds=grace_seconds,
        )
        self._contexts: dict[str, Context] = {}
        self._consumers: dict[str, asyncio.Task[Consumer]] = {}
        self._relay = Relay(self.db, settings.batch_seconds, self.open, self._was_used)
        self._relay_loops = LoopGroup()
        self._consumer_loops = LoopGroup()
        self._service_loops = LoopGroup()

    @property
    def registry(self) -> Registry:
        return Registry(self.context("registry"))

    def context(self, name: str) -> Context:
        """That of a service whose tables exist. From now on its outbox is relayed."""
        if name not in self._contexts:
            outbox = Outbox(schema_of(name).outbox, in_process=True)
            spans = Tracing(self._resources.enter_context(tracing(name)))
            self._contexts[name] = self._new_context(service=name, outbox=outbox, spans=spans)
            self._relay_loops.start(partial(self._relay.run, name, outbox))
        return self._contexts[name]

    async def open(self, name: str) -> Consumer:
        """Open the service unless it is open. A caller that is cancelled does not leave it half open."""
        opening = self._consumers.get(name)
        if opening is None or (opening.done() and opening.exception()):
            # Its loops must not inherit the trace of this call, nor how it reads and writes addresses.
            opening = self._consumers[name] = asyncio.create_task(self._open(name), context=contextvars.Context())
        return await asyncio.shield(opening)

    async def call(self, name: str, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand an ASGI request to a service."""
        await self.open(name)
        await self.app(name)(scope, receive, send)

    def open_stored_later(self) -> None:
        """A service with tables may have work left, such as a notice to send again or rows that have expired."""

        async def open_stored() -> None:
            await asyncio.sleep(LATER_SECONDS)
            for name in self._stored:
                await until_available(partial(self.open, name))

        self._service_loops.start(open_stored)

    async def aclose(self) -> None:
        """Workers stop, what is left is relayed, the relays stop, and the services close."""
        async with AsyncExitStack() as stack:
            # These are undone from the bottom up.
            stack.push_async_callback(self._resources.aclose)
            stack.push_async_callback(lambda: asyncio.gather(*self._consumers.values(), return_exceptions=True))
            stack.push_async_callback(self._relay_loops.aclose)
            for name in sorted(self._contexts, key=SERVICES.index):
                stack.push_async_callback(self._relay.finish, self._contexts[name].outbox)
            stack.push_async_callback(self._consumer_loops.aclose)
            stack.push_async_callback(self._service_loops.aclose)

    def _was_used(self, name: str) -> bool:
        return name in self._consumers or name in self._stored

    async def _open(self, name: str) -> Consumer:
        # On a thread, or the calls to an agent that are under way would seem to take that much longer.
        await asyncio.to_thread(import_module, f"runjury_{name}.app")
        schema = schema_of(name)
        if name not in self._stored:
            await self.db.write(partial(migrate, schema=schema))
        context = self.context(name)
        service = await self._resources.enter_async_context(open_service(name, context))
        consumer = ErasingConsumer(schema, context, service, self._relay.publish)
        self.services[name] = context, service
        self._consumer_loops.start(*consumer.loops)
        self._service_loops.start(*service.loops)
        return consumer


@asynccontextmanager
async def open_platform(
    data: Path,
    settings: Settings,
    *,
    at_once: Collection[str] = SERVICES,
    resume: bool = True,
    grace_seconds: float = 10,
    functions: Mapping[str, Functions] | None = None,
) -> AsyncIterator[Platform]:
    """Opens the services in `at_once`, and relays what any has left in its outbox."""
    async with AsyncExitStack() as stack:
        stack.enter_context(folder.occupy(data))
        keyring = keyring_of(settings, partial(folder.secret_key, data))
        database = await stack.enter_async_context(open_database(data, {"gateway", *at_once}))
        platform = Platform(database, settings, keyring, resume=resume, grace_seconds=grace_seconds)
        platform.functions.update(functions or {})
        stack.push_async_callback(platform.aclose)
        # The first to ask for the directory lends it its outbox, for usage.
        await directory_of(platform.context("gateway"))
        for name in at_once:
            await platform.open(name)
        for name in database.unsent:
            platform.context(name)
        platform.open_stored_later()
        yield platform
