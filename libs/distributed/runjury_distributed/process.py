"""One service as its own process, on PostgreSQL and Kafka."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import cache, partial

from sqlalchemy import Connection, select

from runjury_base.problems import Refused
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION, Organization
from runjury_contracts.events.topics import topics_of
from runjury_erasure.orders import ErasingConsumer
from runjury_kit.bus.kafka.broker import KafkaBus
from runjury_kit.bus.kafka.cluster import client_options
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.migrations import bring_up_to_date, current_revision, is_up_to_date
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.schema import Schema
from runjury_kit.keyring import keyring_of
from runjury_kit.loops import running, until_available
from runjury_kit.peers import Peer
from runjury_kit.resealing import name_a_wrong_key
from runjury_kit.service import SERVICES, Context, SharedResources, ensure_storage, open_service, schema_of
from runjury_kit.settings import Settings, SetupError
from runjury_kit.telemetry.backlog import measure_backlog
from runjury_kit.telemetry.traces import Tracing, tracing
from runjury_kit.transport import SERVICE_IDLE_SECONDS, HttpTransport
from runjury_kit.web.app import ServiceApp
from runjury_kit.web.probes import Probes

CALLERS = {
    "registry": ("gateway", "orchestrator", "ingest", "judge", "aggregator", "alerting"),
    "orchestrator": ("gateway", "judge"),
    "aggregator": ("gateway", "registry", "orchestrator", "judge"),
    "ingest": ("gateway",),
    "alerting": ("gateway",),
    "judge": ("gateway", "orchestrator"),
}
"""Who needs each service's address. One that is missing stops the start, and not some later request."""


async def migrate_all(settings: Settings) -> None:
    """Create the topics of every organization, and create or upgrade every service's schema.

    The topics come first. If Kafka refuses them, the release that is running still has tables that it can read.
    """
    # So that a wrong setting is reported even if the database cannot be reached.
    client_options(settings)
    async with aclosing(PostgresDatabase(settings, "registry")) as db:
        organizations = {DEFAULT_ORGANIZATION, *await db.read(_stored_organizations)}
    await create_topics(settings, sorted({topic for name in organizations for topic in topics_of(name)}))
    for name in SERVICES:
        async with aclosing(PostgresDatabase(settings, name, timeouts=False)) as db:
            await bring_up_to_date(db, schema_of(name))


def _stored_organizations(connection: Connection) -> Sequence[str]:
    schema = schema_of("registry")
    if current_revision(connection, schema) is None:
        return []
    return connection.scalars(select(schema.metadata.tables["registry_organizations"].c.organization)).all()


@asynccontextmanager
async def open_distributed(name: str, settings: Settings) -> AsyncIterator[ServiceApp]:
    schema = schema_of(name)
    keyring = keyring_of(settings)
    bus = KafkaBus(settings, name)
    for called, callers in CALLERS.items():
        if name in callers:
            settings.require(f"{called}_url")
    async with AsyncExitStack() as stack:

        @cache
        def peer(other: str) -> Peer:
            transport = HttpTransport(settings.require(f"{other}_url"), idle_seconds=SERVICE_IDLE_SECONDS)
            stack.push_async_callback(transport.aclose)
            return Peer(other, transport, keyring)

        db = await stack.enter_async_context(aclosing(PostgresDatabase(settings, name)))
        if not await until_available(lambda: db.read(partial(is_up_to_date, schema=schema))):
            raise SetupError(f"The {name}'s tables are missing or out of date. Run `runjury migrate`.")
        spans = Tracing(stack.enter_context(tracing(name)))
        context = Context(
            settings, keyring, db, Outbox(schema.outbox), spans, peer, SharedResources(stack), bus=bus, service=name
        )
        service = await stack.enter_async_context(open_service(name, context))
        consumer = ErasingConsumer(schema, context, service, bus.publish)
        bus.subscribe(consumer)
        if service.inbox:
            bus.subscribe_inbox(service.inbox)
        await stack.enter_async_context(running([bus.run, bus.watch, db.end_frozen_transactions]))
        await stack.enter_async_context(running([partial(bus.relay, db, context.outbox), *consumer.loops]))
        await stack.enter_async_context(running([*service.loops, partial(_name_a_wrong_key, context, schema)]))
        ready = service.ensure_ready or partial(ensure_storage, db, schema)
        yield ServiceApp(context, service, Probes(bus.stalled, ready, partial(measure_backlog, db, [schema])))


async def _name_a_wrong_key(context: Context, schema: Schema) -> None:
    """The stored secrets tell, and so does the registry, whose refusal of a signed call is logged until it ends."""
    await until_available(partial(name_a_wrong_key, context.db, schema, context.keyring))
    if context.service in CALLERS["registry"]:
        registry = context.peer("registry")
        with suppress(Refused):
            await until_available(partial(registry.ask, DEFAULT_ORGANIZATION, "/internal/organization", Organization))
