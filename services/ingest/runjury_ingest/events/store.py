"""The ids of the events that were taken or erased, by which a duplicate is known whatever else it says."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from runjury_contracts.events.events import TurnRecorded
from runjury_ingest.events.tables import seen
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks, insert_new, inserted


def first_sightings(connection: Connection, events: Sequence[TurnRecorded]) -> list[TurnRecorded]:
    """The events that are not duplicates, in order. Call it in the transaction that publishes them."""
    first: dict[str, TurnRecorded] = {}
    for event in events:
        first.setdefault(event.data.turn.id, event)
    at = now()
    rows = [{"organization": event.organization, "id": id_, "created_at": at} for id_, event in first.items()]
    new = inserted(connection, seen, rows)
    return [event for id_, event in first.items() if (id_,) in new]


def mark_seen(connection: Connection, organization: str, ids: Sequence[str]) -> None:
    at = now()
    insert_new(connection, seen, [{"organization": organization, "id": id_, "created_at": at} for id_ in set(ids)])


def seen_among(connection: Connection, ids: Sequence[str]) -> set[str]:
    return {id_ for some in chunks(ids) for id_ in connection.scalars(select(seen.c.id).where(seen.c.id.in_(some)))}
