"""The registry's transactions. Each works for one organization, its tenant."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn, TypeVar, TypeVarTuple

from sqlalchemy import Column, ColumnElement, Connection, Row, Table, select

from runjury_base.documents import Item, Page
from runjury_base.limits import Limits
from runjury_contracts.access.audit import Action, ActionResult
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.people import Person
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.evaluations.spreadsheets import Imported
from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import ActionAudited
from runjury_kit import audit
from runjury_kit.addresses import Addresses
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database import Result
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import change_mark, insert_new, lock
from runjury_kit.idempotency import Attempt
from runjury_kit.keyring import Keyring
from runjury_kit.service import Context
from runjury_kit.transport import Document
from runjury_registry.tables import sealer

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")
Condition = ColumnElement[bool]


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

    def owns(self, table: Table) -> Condition:
        return table.c.organization == self.organization

    def names(self, table: Table, name: str) -> Condition:
        """The organization's row with that identifier or permanent id."""
        [permanent_id] = table.primary_key
        return self.owns(table) & ((table.c.identifier == name) | (permanent_id == name))

    def row(self, table: Table, *where: Condition) -> Row[Any] | None:
        return self.connection.execute(table.select().where(self.owns(table), *where)).first()

    def scalar(self, column: Column[Value], *where: Condition) -> Value | None:
        return self.connection.scalar(select(column).where(self.owns(column.table), *where).limit(1))

    def page(self, table: Table, paging: Paging, view: Callable[[Row[Any]], Item], *where: Condition) -> Page[Item]:
        """A page of the table's rows by id, which is newest first."""
        return paging.fetch(self.connection, select(table).where(self.owns(table), *where), [table.c.id], view)

    def insert(self, table: Table, **values: Any) -> None:
        self.connection.execute(table.insert().values(organization=self.organization, **values))

    def insert_new(self, table: Table, rows: Iterable[dict[str, Any]]) -> None:
        insert_new(self.connection, table, [{"organization": self.organization, **row} for row in rows])

    def put(self, table: Table, **values: Any) -> None:
        """Insert a row in the place of any that has its key."""
        self.delete(table, *(column == values[column.name] for column in table.primary_key if column.name in values))
        self.insert(table, **values)

    def update(self, table: Table, *where: Condition, **values: Any) -> int:
        return self.connection.execute(table.update().where(self.owns(table), *where).values(values)).rowcount

    def delete(self, table: Table, *where: Condition) -> int:
        return self.connection.execute(table.delete().where(self.owns(table), *where)).rowcount

    def send(self, kind: Callable[..., Event], data: object) -> Event:
        event = kind(source="registry", organization=self.organization, data=data)
        self.outbox.add(self.connection, [event])
        return event

    def log(self, action: str, person: Person | None = None, /, **target: str) -> None:
        """Audit what the operator did, or a person who is signing in. A caller's change is an `Operation`."""
        actor, name = (person.id, person.email) if person else ("operator", "operator")
        self.send(ActionAudited, Action(actor=actor, actor_name=name, action=action, target=target))


Work = Callable[[Tenant, *Arguments], Result]


@dataclass
class Operation:
    """What the audit log is to say of a caller's change. The change may add to it until it returns."""

    caller: Caller
    action: str
    target: dict[str, object] = field(default_factory=dict)
    """What the caller named, by kind. None is left out of the entry, as is all else that is not a name."""
    returns: str | None = None
    """The kind of the document that the change returns, if the entry is to name that as its result."""
    draft: bool = False
    details: dict[str, str] = field(default_factory=dict)
    results: list[ActionResult] = field(default_factory=list)
    subjects: list[tuple[str, str]] = field(default_factory=list)
    """The kind and name of each thing, besides the target, whose changes the entry is to list."""


class _RolledBack(Exception):
    """Ends a rehearsal. Its argument is the result."""


class Registry:
    """The service's state. Each method that takes `work` calls `work(tenant, *args)` in a transaction."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.limits = context.settings.limits
        self.copying = asyncio.Lock()
        """Held while a private run is planned, so that there is one copy in memory at a time."""

    async def read(self, organization: str, work: Work[*Arguments, Result], *args: *Arguments) -> Result:
        return await self.context.db.read(lambda connection: self.call(connection, organization, work, *args))

    async def change(self, organization: str, work: Work[*Arguments, Result], *args: *Arguments) -> Result:
        """An organization's changes happen one at a time, so what a change has checked stays true until it commits."""

        def exclusive(connection: Connection) -> Result:
            lock(connection, "registry", organization)
            return self.call(connection, organization, work, *args)

        return await self.context.db.write(exclusive)

    async def perform(self, operation: Operation, work: Work[*Arguments, Result], *args: *Arguments) -> Result:
        """A caller's change, which is committed with its audit entry. One that writes no row has no entry."""
        # It reads through the features' stores, which import this module.
        from runjury_registry.audit.subjects import Subjects

        def audited(tenant: Tenant) -> Result:
            subjects = Subjects(tenant, operation)
            before = change_mark(tenant.connection)
            result = work(tenant, *args)
            if change_mark(tenant.connection) != before:
                named: Any = result
                changes, names = subjects.describe(result)
                audit.record(
                    self.context,
                    tenant.connection,
                    operation.caller,
                    operation.action,
                    target=operation.target,
                    results=[audit.result(operation.returns, named)] if operation.returns else operation.results,
                    draft=operation.draft,
                    details=operation.details,
                    changes=changes,
                    names=names,
                )
            return result

        return await self.change(operation.caller.organization, audited)

    async def perform_once(
        self,
        operation: Operation,
        attempt: Attempt,
        shape: type[Document],
        work: Work[*Arguments, Document],
        *args: *Arguments,
    ) -> Document:
        """As `perform`, but a repeated `Idempotency-Key` gets the first reply."""

        def once(tenant: Tenant) -> Document:
            return attempt.once(tenant.connection, shape, lambda: work(tenant, *args), _evaluation_in)

        return await self.perform(operation, once)

    async def rehearse(self, organization: str, work: Work[*Arguments, Result], *args: *Arguments) -> Result:
        """A change that is rolled back. Nobody else ever sees it."""

        def undone(tenant: Tenant) -> NoReturn:
            raise _RolledBack(work(tenant, *args))

        try:
            await self.change(organization, undone)
        except _RolledBack as rolled_back:
            result: Result = rolled_back.args[0]
        return result

    async def stored_addresses(self, organization: str) -> dict[str, str]:
        from runjury_registry.credentials import by_shown_form

        return await self.read(organization, by_shown_form)

    def call(
        self, connection: Connection, organization: str, work: Work[*Arguments, Result], *args: *Arguments
    ) -> Result:
        """Do the work on that connection, with the addresses in the tables sealed and opened for the organization."""
        tenant = Tenant(connection, organization, self.context.keyring, self.limits, self.context.outbox)
        token = sealer.set(tenant.addresses)
        try:
            return work(tenant, *args)
        finally:
            sealer.reset(token)


def _evaluation_in(reply: object) -> str | None:
    """A stored reply that tells of an evaluation is erased with it."""
    if isinstance(reply, Imported):
        return reply.evaluation_id
    return reply.id if isinstance(reply, EvaluationSummary) else None
