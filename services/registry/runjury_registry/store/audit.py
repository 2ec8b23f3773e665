"""The audit log."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from runjury_base.pages import Page
from runjury_contracts.access.audit import AuditEntry
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import ActionAudited
from runjury_kit.database.paging import Paging
from runjury_kit.database.statements import insert_new
from runjury_kit.service import Context
from runjury_registry.tables.audit import audit_entries


async def on_audited(context: Context, events: Sequence[ActionAudited]) -> None:
    """An entry has its event's id, so one that comes twice is stored once."""
    rows = [
        {
            "organization": event.organization,
            "id": event.id,
            "time": event.time,
            "actor": event.data.actor,
            "action": event.data.action,
            "draft": event.data.draft,
            "content": event.data,
        }
        for event in events
    ]
    await context.db.write(lambda connection: insert_new(connection, audit_entries, rows))


@dataclass(frozen=True)
class Selection:
    reader: Caller
    actor: str | None = None
    action: str | None = None
    since: datetime | None = None
    until: datetime | None = None

    def page(self, connection: Connection, paging: Paging) -> Page[AuditEntry]:
        entry = audit_entries.c
        query = select(audit_entries).where(entry.organization == self.reader.organization)
        if not self.reader.sees_drafts:
            query = query.where(~entry.draft)
        if self.actor:
            query = query.where(entry.actor == self.actor)
        if self.action:
            query = query.where(entry.action == self.action)
        if self.since:
            query = query.where(entry.time >= self.since)
        if self.until:
            query = query.where(entry.time < self.until)
        return paging.fetch(
            connection, query, [entry.time, entry.id], lambda r: AuditEntry(id=r.id, time=r.time, **dict(r.content))
        )
