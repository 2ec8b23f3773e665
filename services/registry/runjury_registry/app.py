from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import ActionAudited, DeletionCarriedOut, DeletionOrdered
from runjury_kit.loops import Loop
from runjury_kit.service import Context, Handler, Service, reach_database
from runjury_registry.audit.handlers import on_audited
from runjury_registry.erasures.handlers import on_carried_out, on_deletions
from runjury_registry.erasures.jobs import keep_retention
from runjury_registry.organizations.bootstrap import bootstrap
from runjury_registry.organizations.jobs import topic_loops
from runjury_registry.rollouts.jobs import RolloutWatcher
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    registry = Registry(context)
    await bootstrap(registry, context.settings)
    handlers: dict[type[Event], Handler] = {
        ActionAudited: partial(on_audited, context),
        DeletionOrdered: partial(on_deletions, registry),
        DeletionCarriedOut: partial(on_carried_out, registry),
    }
    loops: list[Loop] = [partial(keep_retention, context), RolloutWatcher(registry).run, *topic_loops(context)]
    # Guarded turns go on while it can read, so a full disk must not take it out of service.
    ensure_ready = partial(reach_database, context.db, schema)
    yield Service(state=registry, handlers=handlers, loops=loops, ensure_ready=ensure_ready)
