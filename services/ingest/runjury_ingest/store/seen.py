"""The ids of the turns that were taken, by which a duplicate is known whatever else it says."""

from collections.abc import Sequence

from sqlalchemy import Connection

from runjury_contracts.events import TurnRecorded
from runjury_ingest.tables import seen
from runjury_kit.database.columns import now
from runjury_kit.database.statements import inserted


def first_sightings(connection: Connection, events: Sequence[TurnRecorded]) -> list[TurnRecorded]:
    """Those that are no duplicates, in order. Call it in the transaction that publishes them."""
    first: dict[str, TurnRecorded] = {}
    for event in events:
        first.setdefault(event.data.turn.id, event)
    at = now()
    rows = [{"organization": event.organization, "id": id_, "created_at": at} for id_, event in first.items()]
    new = inserted(connection, seen, rows)
    return [event for id_, event in first.items() if (id_,) in new]
