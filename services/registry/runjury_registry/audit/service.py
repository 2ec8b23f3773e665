"""Reading the audit log."""

from datetime import datetime
from typing import Any

from sqlalchemy import Row, select

from runjury_base.documents import Page
from runjury_contracts.access.audit import AuditEntry
from runjury_contracts.access.callers import Caller
from runjury_kit.database.pagination import Paging
from runjury_registry.audit.tables import audit_entries
from runjury_registry.tenant import Tenant


def list_entries(
    tenant: Tenant,
    caller: Caller,
    paging: Paging,
    actor: str | None,
    action: str | None,
    since: datetime | None,
    until: datetime | None,
) -> Page[AuditEntry]:
    entry = audit_entries.c
    query = select(audit_entries).where(tenant.owns(audit_entries))
    if not caller.sees_drafts:
        query = query.where(~entry.draft)
    if actor:
        query = query.where(entry.actor == actor)
    if action:
        query = query.where(entry.action == action)
    if since:
        query = query.where(entry.time >= since)
    if until:
        query = query.where(entry.time < until)
    return paging.fetch(tenant.connection, query, [entry.time, entry.id], _view)


def _view(row: Row[Any]) -> AuditEntry:
    return AuditEntry(id=row.id, time=row.time, **dict(row.content))
