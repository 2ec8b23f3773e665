"""Ordering an erasure, and following it until every service has reported."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from sqlalchemy import Row, select, update

from runjury_base.ids import new_id
from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import Deletion, Erasure, ErasureRequest, Progress
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import insert_new
from runjury_kit.idempotency import Attempt
from runjury_kit.service import SERVICES
from runjury_registry.erasures.tables import erasures, parts
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_erasure(registry: Registry, caller: Caller, attempt: Attempt, request: ErasureRequest) -> Erasure:
    operation = Operation(caller, "create_erasure", returns="erasure")
    return await registry.perform_once(operation, attempt, Erasure, partial(order, request=request, actor=caller.actor))


def order(tenant: Tenant, request: ErasureRequest, actor: str) -> Erasure:
    erasure = new_id("ERA")
    moment = now()
    deletion = Deletion(
        kind="user" if request.user else "thread",
        id=request.user or request.thread or "",
        before=moment,
        erasure=erasure,
    )
    event = DeletionOrdered(source="registry", organization=tenant.organization, data=deletion)
    tenant.insert(erasures, id=erasure, kind=deletion.kind, requested_by=actor, requested_at=moment)
    _expect(tenant, erasure, [event.id])
    tenant.outbox.add(tenant.connection, [event])
    return get(tenant, erasure)


def advance(tenant: Tenant, progress: Progress) -> bool:
    """Take in a service's report, and say whether it finished the erasure.

    Reports come in any order and any number of times. One names the orders that it led to, so none is missed.
    """
    unfinished = (erasures.c.id == progress.erasure) & erasures.c.finished_at.is_(None)
    if tenant.row(erasures, unfinished) is None:
        return False
    _expect(tenant, progress.erasure, [progress.order, *progress.further])
    part = update(parts).filter_by(erasure=progress.erasure, order_id=progress.order, service=progress.service)
    tenant.connection.execute(part.values(done=True))
    if _waiting_for(tenant, progress.erasure):
        return False
    tenant.update(erasures, unfinished, finished_at=now())
    tenant.delete(parts, parts.c.erasure == progress.erasure)
    return True


def get(tenant: Tenant, erasure: str) -> Erasure:
    if row := tenant.row(erasures, erasures.c.id == erasure):
        return _view(tenant, row)
    raise not_found("erasure", erasure)


def page(tenant: Tenant, paging: Paging) -> Page[Erasure]:
    query = select(erasures).where(tenant.owns(erasures))
    return paging.fetch(tenant.connection, query, [erasures.c.id], lambda row: _view(tenant, row))


def _expect(tenant: Tenant, erasure: str, orders: Iterable[str]) -> None:
    shared = {"organization": tenant.organization, "erasure": erasure, "done": False}
    rows = [{**shared, "order_id": order_id, "service": service} for order_id in orders for service in SERVICES]
    insert_new(tenant.connection, parts, rows)


def _waiting_for(tenant: Tenant, erasure: str) -> list[str]:
    return sorted(tenant.connection.scalars(select(parts.c.service).filter_by(erasure=erasure, done=False).distinct()))


def _view(tenant: Tenant, row: Row[Any]) -> Erasure:
    if row.finished_at:
        return Erasure(**row._mapping, status="erased", waiting_for=[])
    return Erasure(**row._mapping, status="erasing", waiting_for=_waiting_for(tenant, row.id))
