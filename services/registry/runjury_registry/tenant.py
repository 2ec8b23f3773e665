"""The registry's transactions. Each works for one organization, its tenant."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Concatenate, NoReturn, ParamSpec

from sqlalchemy import ColumnElement, Connection, Row, Table

from runjury_base.limits import Limits
from runjury_contracts.access.audit import Action, ActionResult
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.evaluations.spreadsheets import Imported
from runjury_contracts.events.events import ActionAudited
from runjury_kit import audit
from runjury_kit.addresses import Addresses
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database import Result
from runjury_kit.database.statements import change_mark, lock
from runjury_kit.idempotency import Attempt
from runjury_kit.keyring import Keyring
from runjury_kit.service import Context
from runjury_kit.transport import Document
from runjury_registry.tables import sealer

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Tenant:
    """One organization's view of the tables, within one transaction. Its methods touch no other organization's rows."""

    connection: Connection
    organization: str
    keyring: Keyring
    limits: Limits
    outbox: Outbox

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.keyring, self.organization)

    def owns(self, table: Table) -> ColumnElement[bool]:
        return table.c.organization == self.organization

    def names(self, table: Table, name: str) -> ColumnElement[bool]:
        """The organization's row with that identifier or permanent id."""
        [permanent_id] = table.primary_key
        return self.owns(table) & ((table.c.identifier == name) | (permanent_id == name))

    def row(self, table: Table, *where: ColumnElement[bool]) -> Row[Any] | None:
        return self.connection.execute(table.select().where(self.owns(table), *where)).first()

    def insert(self, table: Table, **values: Any) -> None:
        self.connection.execute(table.insert().values(organization=self.organization, **values))

    def update(self, table: Table, *where: ColumnElement[bool], **values: Any) -> int:
        return self.connection.execute(table.update().where(self.owns(table), *where).values(values)).rowcount

    def delete(self, table: Table, *where: ColumnElement[bool]) -> int:
        return self.connection.execute(table.delete().where(self.owns(table), *where)).rowcount

    def audit(self, action: Action) -> None:
        """Log what the operator did, or somebody who is signing in. A caller's change is an `Operation`."""
        event = ActionAudited(source="registry", organization=self.organization, data=action)
        self.outbox.add(self.connection, [event])


Work = Callable[Concatenate[Tenant, Arguments], Result]


@dataclass
class Operation:
    """What the audit log is to say of a caller's change. The change may add to it until it returns."""

    caller: Caller
    action: str
    target: dict[str, object] = field(default_factory=dict)
    """What the caller named, by kind."""
    returns: str | None = None
    """The kind of the document that the change returns, if the entry is to name that as its result."""
    draft: bool = False
    details: dict[str, str] = field(default_factory=dict)
    results: list[ActionResult] = field(default_factory=list)


class _RolledBack(Exception):
    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class Registry:
    """The service's state. Each method that takes `work` calls `work(tenant, *args)` in a transaction."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.limits = context.settings.limits
        self.copying = asyncio.Lock()
        """Held while a private run is planned, so that there is one copy in memory at a time."""

    async def read(
        self, organization: str, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        def shared(connection: Connection) -> Result:
            with self.tenant(connection, organization) as tenant:
                return work(tenant, *args, **kwargs)

        return await self.context.db.read(shared)

    async def change(
        self, organization: str, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """An organization's changes happen one at a time, so what a change has checked stays true until it commits."""

        def exclusive(connection: Connection) -> Result:
            lock(connection, "registry", organization)
            with self.tenant(connection, organization) as tenant:
                return work(tenant, *args, **kwargs)

        return await self.context.db.write(exclusive)

    async def perform(
        self, operation: Operation, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """A caller's change, which is committed with its audit entry. One that writes no row has no entry."""

        def audited(tenant: Tenant) -> Result:
            before = change_mark(tenant.connection)
            result = work(tenant, *args, **kwargs)
            if change_mark(tenant.connection) != before:
                self._record(tenant, operation, result)
            return result

        return await self.change(operation.caller.organization, audited)

    async def perform_once(
        self, operation: Operation, attempt: Attempt, shape: type[Document], work: Callable[[Tenant], Document]
    ) -> Document:
        """As `perform`, but a repeated `Idempotency-Key` gets the first reply."""

        def once(tenant: Tenant) -> Document:
            return attempt.once(tenant.connection, shape, partial(work, tenant), _evaluation_in)

        return await self.perform(operation, once)

    async def rehearse(self, organization: str, work: Callable[[Tenant], Result]) -> Result:
        """A change that is rolled back. Nobody else ever sees it."""

        def undone(tenant: Tenant) -> NoReturn:
            raise _RolledBack(work(tenant))

        try:
            await self.change(organization, undone)
        except _RolledBack as rolled_back:
            result: Result = rolled_back.result
        return result

    async def stored_addresses(self, organization: str) -> dict[str, str]:
        from runjury_registry.credentials import by_shown_form

        return await self.read(organization, by_shown_form)

    @contextmanager
    def tenant(self, connection: Connection, organization: str) -> Iterator[Tenant]:
        """Within the block, the addresses in the tables are sealed and opened for that organization."""
        tenant = Tenant(connection, organization, self.context.keyring, self.limits, self.context.outbox)
        token = sealer.set(tenant.addresses)
        try:
            yield tenant
        finally:
            sealer.reset(token)

    def _record(self, tenant: Tenant, operation: Operation, reply: Any) -> None:
        audit.record(
            self.context,
            tenant.connection,
            operation.caller,
            operation.action,
            target=operation.target,
            results=[audit.result(operation.returns, reply)] if operation.returns else operation.results,
            draft=operation.draft,
            details=operation.details,
        )


def _evaluation_in(reply: object) -> str | None:
    """A stored reply that tells of an evaluation is erased with it."""
    if isinstance(reply, Imported):
        return reply.evaluation_id
    return reply.id if isinstance(reply, EvaluationSummary) else None
