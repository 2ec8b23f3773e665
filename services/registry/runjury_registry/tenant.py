"""One organization's view of the registry, within one transaction."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, NoReturn

from fastapi import Depends
from sqlalchemy import ColumnElement, Connection, Table

from runjury_base.limits import Limits
from runjury_contracts.access.audit import Action
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.events.events import ActionAudited
from runjury_kit.addresses import Addresses
from runjury_kit.database import Result
from runjury_kit.database.statements import lock
from runjury_kit.keyring import Keyring
from runjury_kit.outbox import Outbox
from runjury_kit.service import Context
from runjury_kit.transport import Document
from runjury_kit.web.idempotency import Attempt
from runjury_kit.web.routing import service_state
from runjury_registry.tables.columns import sealer


@dataclass(frozen=True)
class Tenant:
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

    def insert(self, table: Table, **values: Any) -> None:
        self.connection.execute(table.insert().values(organization=self.organization, **values))

    def audit(self, action: Action) -> None:
        """For what no caller of the API did. A request's own entry is added by the kit."""
        self.outbox.add(
            self.connection, [ActionAudited(source="registry", organization=self.organization, data=action)]
        )


class _Rehearsed(Exception):
    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class Registry:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.limits = context.settings.limits
        self._one_copy = asyncio.Lock()

    async def read(self, organization: str, work: Callable[[Tenant], Result]) -> Result:
        return await self.context.db.read(lambda connection: self._as_tenant(connection, organization, work))

    async def change(self, organization: str, work: Callable[[Tenant], Result]) -> Result:
        """An organization's changes happen one at a time, so what a change has checked stays true until it commits."""

        def exclusively(connection: Connection) -> Result:
            lock(connection, "registry", organization)
            return self._as_tenant(connection, organization, work)

        return await self.context.db.write(exclusively)

    async def rehearse(self, organization: str, work: Callable[[Tenant], Result]) -> Result:
        """A change that is rolled back. Nobody else ever sees it."""

        def undone(tenant: Tenant) -> NoReturn:
            raise _Rehearsed(work(tenant))

        try:
            await self.change(organization, undone)
        except _Rehearsed as rehearsed:
            result: Result = rehearsed.result
        return result

    async def on_a_copy(
        self, organization: str, agents: Collection[str], evaluations: Collection[str], work: Callable[[Tenant], Result]
    ) -> Result:
        """A change to a copy in memory, which is good for those agents and evaluations. It takes no database lock."""
        from runjury_registry.store import scratch

        def apart(rows: scratch.Rows) -> Result:
            with scratch.holding(rows) as connection:
                return self._as_tenant(connection, organization, work)

        async with self._one_copy:
            rows = await self.context.db.read(
                partial(scratch.rows_for, organization=organization, agents=agents, evaluations=evaluations)
            )
            return await asyncio.to_thread(apart, rows)

    async def stored_addresses(self, organization: str) -> dict[str, str]:
        from runjury_registry.store.addresses import by_shown_form

        return await self.read(organization, by_shown_form)

    async def create(self, attempt: Attempt, shape: type[Document], work: Callable[[Tenant], Document]) -> Document:
        """A change that honours `Idempotency-Key`."""

        def evaluation_in(reply: Document) -> str | None:
            return reply.id if isinstance(reply, EvaluationSummary) else None

        return await self.change(
            attempt.organization,
            lambda tenant: attempt.once(tenant.connection, shape, lambda: work(tenant), evaluation_in),
        )

    def _as_tenant(self, connection: Connection, organization: str, work: Callable[[Tenant], Result]) -> Result:
        tenant = Tenant(connection, organization, self.context.keyring, self.limits, self.context.outbox)
        token = sealer.set(tenant.addresses)
        try:
            return work(tenant)
        finally:
            sealer.reset(token)


TheRegistry = Annotated[Registry, Depends(service_state)]
