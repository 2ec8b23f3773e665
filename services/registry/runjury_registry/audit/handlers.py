"""Storing the audit entries that every service sends."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from runjury_contracts.events.events import ActionAudited
from runjury_kit.database.statements import insert_new
from runjury_kit.service import Context
from runjury_registry.audit.descriptions import describe
from runjury_registry.audit.tables import audit_entries
from runjury_registry.tenant import Registry


async def on_audited(context: Context, events: Sequence[ActionAudited]) -> None:
    """An entry has its event's id, so one that comes twice is stored once."""
    registry = Registry(context)

    def row_of(connection: Connection, event: ActionAudited) -> dict[str, Any]:
        return {
            "organization": event.organization,
            "id": event.id,
            "time": event.time,
            "actor": event.data.actor,
            "action": event.data.action,
            "draft": event.data.draft,
            "content": event.data,
            **registry.call(connection, event.organization, describe, event.data),
        }

    def store(connection: Connection) -> None:
        insert_new(connection, audit_entries, [row_of(connection, event) for event in events])

    await context.db.write(store)
