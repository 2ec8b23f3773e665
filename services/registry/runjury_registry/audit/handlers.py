"""Storing the audit entries that every service sends."""

from collections.abc import Sequence

from runjury_contracts.events.events import ActionAudited
from runjury_kit.database.statements import insert_new
from runjury_kit.service import Context
from runjury_registry.audit.tables import audit_entries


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
