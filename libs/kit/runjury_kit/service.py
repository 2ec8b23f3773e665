"""The interface between a service and the process that hosts it, embedded or distributed."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import select

from runjury_base.functions import Functions
from runjury_base.problems import Refused, Unavailable
from runjury_contracts.events.envelope import Event
from runjury_kit.asgi import Receive, Request, Scope, Send
from runjury_kit.bus.inbox import Inbox
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database import Database, Result
from runjury_kit.database.schema import Schema
from runjury_kit.keyring import Keyring
from runjury_kit.loops import Loop
from runjury_kit.peers import Peer
from runjury_kit.settings import Settings
from runjury_kit.telemetry.traces import Tracing
from runjury_kit.transport import Reply

SERVICES = ("gateway", "registry", "orchestrator", "ingest", "evaluator", "judge", "aggregator", "alerting")

Handler = Callable[[Sequence[Any]], Awaitable[Sequence[Event] | None]]
"""Takes a batch of one type of event, and returns events to publish directly.

It is idempotent and quick: slow work becomes a job. It raises Unavailable to have the batch again later. Any other
exception sends the record that causes it to the dead-letter store.
"""

IdleOn = Mapping[type[Event], Callable[[Any], bool]]
"""By type, which events a service does nothing about for as long as it has stored nothing."""

Answer = Callable[[Request], Awaitable[Reply]]
"""Answers a request that is no declared route's. What it raises becomes a problem document."""


class Bus(Protocol):
    async def publish(self, events: Sequence[Event]) -> None:
        """Return once the events are durable. Raises Unavailable."""

    async def reachable(self) -> bool: ...


class DirectEndpoint(Protocol):
    """An ASGI application for one route, which words its own errors."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None: ...

    async def refuse(self, send: Send, refusal: Refused) -> None: ...


class SharedResources:
    """Resources of which a process has one, however many services it runs."""

    def __init__(self, stack: AsyncExitStack) -> None:
        self._stack = stack
        self._opened: dict[object, Any] = {}

    async def get(
        self, opener: Callable[["Context"], AbstractAsyncContextManager[Result]], context: "Context"
    ) -> Result:
        if opener not in self._opened:
            self._opened[opener] = await self._stack.enter_async_context(opener(context))
        resource: Result = self._opened[opener]
        return resource


@dataclass(frozen=True)
class Context:
    """What the host process gives a service to work with."""

    settings: Settings
    keyring: Keyring
    db: Database
    outbox: Outbox
    spans: Tracing
    peer: Callable[[str], Peer]
    shared: SharedResources
    embedded: bool = False
    """Whether this is the only process, so that leases found at start-up are stale and private addresses its own."""
    resume: bool = True
    """Whether to go on with runs that an earlier process left unfinished."""
    grace_seconds: float = 10
    """How long a stopping worker waits for calls in flight."""
    bus: Bus | None = None
    """For going past the outbox while the database is down. Embedded, there is none."""
    functions: dict[str, Functions] = field(default_factory=dict)
    """By run, the Python functions that the user's own process gave it. On a server it stays empty."""
    service: str = field(kw_only=True)
    """The name of the service, such as `registry`."""


@dataclass(frozen=True)
class Service:
    """What a service's `open_service` gives its host to run."""

    state: object = None
    """What the service's routes work with."""
    handlers: Mapping[type[Event], Handler] = field(default_factory=dict)
    loops: Sequence[Loop] = ()
    direct: Mapping[str, DirectEndpoint] = field(default_factory=dict)
    """By path, what answers a POST by itself, as a route that streams has to."""
    proxy: Answer | None = None
    """The gateway's: what takes every other call under /v1. Its callers bring a key, and no signature."""
    documents: Mapping[str, Answer] = field(default_factory=dict)
    """By path, what anyone may GET."""
    inbox: Inbox | None = None
    """Read only where there is a Kafka."""
    ensure_ready: Callable[[], Awaitable[None]] | None = None
    """Its own judgement for `/readyz`, which raises Unavailable. By default the database has to take writes."""


def modules_named(name: str, service: str) -> list[str]:
    """The dotted names of the service's module called `name`, and of each of its features' modules called so."""
    package = f"runjury_{service}"
    [folder] = map(Path, import_module(package).__path__)
    found = [f"{package}.{file.parent.name}.{name}" for file in sorted(folder.glob(f"*/{name}.py"))]
    if (folder / f"{name}.py").exists() or (folder / name / "__init__.py").exists():
        found.insert(0, f"{package}.{name}")
    return found


@cache
def schema_of(name: str) -> Schema:
    """A service's schema, with the tables of all its features."""
    for module in modules_named("tables", name):
        import_module(module)
    schema: Schema = import_module(f"runjury_{name}.tables").schema
    return schema


@cache
def idle_on(name: str) -> IdleOn:
    """What the service declares in its `idle.py`, which loads none of its handlers. Without one, nothing."""
    declared: IdleOn = import_module(f"runjury_{name}.idle").IDLE_ON if modules_named("idle", name) else {}
    return declared


def open_service(name: str, context: Context) -> AbstractAsyncContextManager[Service]:
    """Services are found by name, so that a process imports only those it runs."""
    opened: AbstractAsyncContextManager[Service] = import_module(f"runjury_{name}.app").open_service(context)
    return opened


async def reach_database(db: Database, schema: Schema, within: float = 2) -> None:
    """Raises Unavailable unless the database answers in time."""
    try:
        async with asyncio.timeout(within):
            await db.read(lambda connection: connection.scalar(select(schema.outbox.c.id).limit(1)))
    except TimeoutError:
        raise Unavailable("The database does not answer.") from None


async def ensure_storage(db: Database, schema: Schema, *, room: int = 0, within: float = 2) -> None:
    """Raises Unavailable unless the database answers in time and takes writes."""
    await reach_database(db, schema, within)
    db.ensure_writable(room)
