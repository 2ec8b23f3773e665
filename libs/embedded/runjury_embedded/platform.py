"""Wires every service into this process."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from fastapi import APIRouter
from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError

from runjury_base.problems import Unavailable
from runjury_embedded import folder
from runjury_embedded.relay import Relay
from runjury_erasure.consumer import ErasingConsumer
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database import Database
from runjury_kit.database.migrations import migrate
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.keyring import Keyring
from runjury_kit.loops import running
from runjury_kit.peers import Peer
from runjury_kit.service import SERVICES, Context, Service, SharedResources, open_service, schema_of
from runjury_kit.settings import Settings, SetupError
from runjury_kit.telemetry.traces import Tracing, tracing
from runjury_kit.transport import AppTransport
from runjury_kit.web.app import ServiceApp, build_app
from runjury_registry.tenant import Registry


@dataclass(frozen=True)
class Platform:
    """The running services, by name."""

    db: Database
    services: dict[str, tuple[Context, Service]] = field(default_factory=dict)

    def app(self, name: str, operations: Sequence[APIRouter] = ()) -> ServiceApp:
        return build_app(schema_of(name), *self.services[name], operations)

    @property
    def registry(self) -> Registry:
        return Registry(self.services["registry"][0])


@asynccontextmanager
async def open_database(data: Path) -> AsyncIterator[Database]:
    """The folder's database, brought up to date."""

    def migrate_all(connection: Connection) -> None:
        for name in SERVICES:
            migrate(connection, schema_of(name))

    async with aclosing(SqliteDatabase(data / folder.DATABASE)) as db:
        try:
            await db.write(migrate_all)
        except (DatabaseError, Unavailable) as error:
            raise SetupError(f"Cannot open {data / folder.DATABASE}: {getattr(error, 'orig', error)}") from None
        yield db


@asynccontextmanager
async def open_platform(
    data: Path, settings: Settings, *, resume: bool = True, grace_seconds: float = 10
) -> AsyncIterator[Platform]:
    async with AsyncExitStack() as stack:
        stack.enter_context(folder.occupy(data))
        keyring = Keyring(settings.secret_key.get_secret_value() if settings.secret_key else folder.secret_key(data))
        db = await stack.enter_async_context(open_database(data))
        platform = Platform(db)
        relay = Relay(db, settings.batch_seconds)
        shared = SharedResources(stack)

        @cache
        def peer(name: str) -> Peer:
            return Peer(name, AppTransport(partial(platform.app, name)), keyring)

        for name in SERVICES:
            schema = schema_of(name)
            context = Context(
                service=name,
                settings=settings,
                keyring=keyring,
                db=db,
                outbox=Outbox(schema.outbox, in_process=True),
                spans=Tracing(stack.enter_context(tracing(name))),
                peer=peer,
                shared=shared,
                embedded=True,
                resume=resume,
                grace_seconds=grace_seconds,
            )
            service = await stack.enter_async_context(open_service(name, context))
            platform.services[name] = context, service
            relay.consumers.append(ErasingConsumer(schema, context, service, relay.publish))
        outboxes = [context.outbox for context, _ in platform.services.values()]
        # On leaving, these are undone from the bottom up: workers stop, what is left is relayed, and the relays stop.
        await stack.enter_async_context(running(partial(relay.run, outbox) for outbox in outboxes))
        for outbox in outboxes:
            stack.push_async_callback(relay.finish, outbox)
        await stack.enter_async_context(running(loop for consumer in relay.consumers for loop in consumer.loops))
        await stack.enter_async_context(running(loop for _, one in platform.services.values() for loop in one.loops))
        yield platform
