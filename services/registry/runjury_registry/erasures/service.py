"""Ordering an erasure, and following it until every service has reported."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from sqlalchemy import Row, select, update

from runjury_base.documents import Page
from runjury_base.ids import new_id
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import Deletion, Erasable, Erasure, ErasureRequest, Progress
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_kit.service import SERVICES
from runjury_registry.erasures.tables import erasures, parts
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_erasure(registry: Registry, caller: Caller, attempt: Attempt, request: ErasureRequest) -> Erasure:
    operation = Operation(caller, "create_erasure", returns="erasure")
    return await registry.perform_once(operation, attempt, Erasure, order, request, caller.actor)


def order(tenant: Tenant, request: ErasureRequest, actor: str) -> Erasure:
    erasure = new_id("ERA")
    kind: Erasable = "user" if request.user else "thread"
    given = request.user or request.thread or ""
    moment = now()
    # Spaces usually come from pasting, but a publisher may have sent them too.
    names = sorted({given, given.strip() or given})
    deletions = [Deletion(kind=kind, id=name, before=moment, erasure=erasure) for name in names]
    orders = [tenant.send(DeletionOrdered, deletion).id for deletion in deletions]
    tenant.insert(erasures, id=erasure, kind=kind, requested_by=actor, requested_at=moment, turns_found={})
    _expect(tenant, erasure, orders)
    return get(tenant, erasure)


def advance(tenant: Tenant, progress: Progress) -> bool:
    """Take in a service's report, and say whether it finished the erasure.

    Reports come in any order and any number of times. One names the orders that it led to, so none is missed.
    """
    if progress.turns_found is not None:
        _note_count(tenant, progress.erasure, progress.order, progress.turns_found)
        return False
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
    return tenant.page(erasures, paging, partial(_view, tenant))


def _note_count(tenant: Tenant, erasure: str, order: str, turns: int) -> None:
    """An order that is taken up again after a crash finds fewer turns, so its highest count stands."""
    found = tenant.scalar(erasures.c.turns_found, erasures.c.id == erasure)
    if found is not None and turns > found.get(order, -1):
        tenant.update(erasures, erasures.c.id == erasure, turns_found=found | {order: turns})


def _expect(tenant: Tenant, erasure: str, orders: Iterable[str]) -> None:
    shared = {"erasure": erasure, "done": False}
    tenant.insert_new(parts, ({**shared, "order_id": order, "service": name} for order in orders for name in SERVICES))


def _waiting_for(tenant: Tenant, erasure: str) -> list[str]:
    return sorted(tenant.connection.scalars(select(parts.c.service).filter_by(erasure=erasure, done=False).distinct()))


def _view(tenant: Tenant, row: Row[Any]) -> Erasure:
    if row.finished_at:
        # No count is not a count of 0: during an upgrade, an aggregator of the first release may have done the work.
        turns = sum(row.turns_found.values()) if row.turns_found else None
        return Erasure(**row._mapping, status="erased", waiting_for=[], turns=turns)
    return Erasure(**row._mapping, status="erasing", waiting_for=_waiting_for(tenant, row.id))
