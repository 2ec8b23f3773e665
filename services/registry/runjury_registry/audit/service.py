"""Reading the audit log."""

from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import Row, select

from runjury_base.documents import Page
from runjury_contracts.access.audit import AuditEntry
from runjury_contracts.access.callers import Caller
from runjury_kit.database.pagination import Paging
from runjury_registry.audit import descriptions
from runjury_registry.audit.tables import audit_entries
from runjury_registry.tenant import Registry, Tenant


async def list_entries(
    registry: Registry,
    caller: Caller,
    paging: Paging,
    actor: str | None,
    action: str | None,
    since: datetime | None,
    until: datetime | None,
    words: str | None,
) -> Page[AuditEntry]:
    entry = audit_entries.c
    query = select(audit_entries).where(entry.organization == caller.organization)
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
    if words:
        query = query.where(*(entry.words.contains(word, autoescape=True) for word in words.casefold().split()))
        after = "" if await registry.read(caller.organization, descriptions.has_older) else None
        while after is not None:
            after = await registry.change(caller.organization, descriptions.describe_older, after)

    def fetch(tenant: Tenant) -> Page[AuditEntry]:
        return paging.fetch(tenant.connection, query, [entry.time, entry.id], partial(_view, tenant))

    return await registry.read(caller.organization, fetch)


def _view(tenant: Tenant, row: Row[Any]) -> AuditEntry:
    summary = row.summary or descriptions.describe(tenant, row.content)["summary"]
    return AuditEntry(id=row.id, time=row.time, summary=summary, **dict(row.content))
