"""Taking erased text out of rejected events, and keeping it out.

An event need not state its time, so one that is sent again looks new to a tombstone. It is known by `seen` instead.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, delete, or_, select, update

from runjury_contracts.turns.erasures import Deletion
from runjury_ingest.domain.submissions import Rejection, content_id, fingerprints
from runjury_ingest.store import seen
from runjury_ingest.store.rejected import ROW_BYTES
from runjury_ingest.tables import rejected, schema
from runjury_kit.outbox import BATCH_RECORDS, within_batch_bytes
from runjury_kit.schema import erased_by
from runjury_kit.tombstones import Tombstones

_NAMELESS = dict.fromkeys(("source", "event_id", "thread", "user_id"))
_row = rejected.c


def without_erased(connection: Connection, rejections: Sequence[Rejection]) -> list[Rejection]:
    """Of an event that an erasure concerns, or that was taken before and may be erased since, only the reason stays."""
    surviving = Tombstones(schema).surviving(
        connection, rejections, lambda one: (one.submission.organization, one.marks, one.happened)
    )
    alive = {one.id for one in surviving}
    known = seen.among(connection, [name for one in rejections for name in one.fingerprints])
    for one in (one for one in rejections if one.id not in alive):
        # A malformed event may be a bystander's, who must be able to send it again once it is mended.
        seen.add(connection, one.submission.organization, one.fingerprints[: 1 if one.malformed else None])
    return [
        one
        if one.id in alive and known.isdisjoint(one.fingerprints)
        else replace(one, payload=None, labels=one.labels | _NAMELESS)
        for one in rejections
    ]


def other_threads(connection: Connection, organization: str, deletion: Deletion) -> list[str]:
    if deletion.kind != "user":
        return []
    theirs = _row.organization == organization, _row.user_id == deletion.id, _row.published_at <= deletion.before
    threads = connection.scalars(select(_row.thread).where(*theirs, _row.thread != "").distinct())
    return sorted(set(threads) - set(deletion.threads))


def delete_named(connection: Connection, organization: str, deletion: Deletion) -> bool:
    """One batch. Says whether there was any."""
    ids = _batch(connection, or_(*erased_by(rejected, organization, deletion)))
    rows = connection.execute(delete(rejected).where(_row.id.in_(ids)).returning(rejected)).all()
    names = [name for row in rows for name in fingerprints(organization, row.payload or b"", row._mapping)]
    seen.add(connection, organization, names)
    return bool(ids)


def strip_nameless(connection: Connection, organization: str, deletion: Deletion) -> bool:
    """One batch of the malformed events in which no user, or no thread, could be found. Says whether there was any."""
    name = _row.user_id if deletion.kind == "user" else _row.thread
    nameless = _row.malformed & name.is_(None) & _row.payload.is_not(None) & (_row.published_at <= deletion.before)
    ids = _batch(connection, nameless & (_row.organization == organization))
    payloads = connection.scalars(select(_row.payload).where(_row.id.in_(ids), nameless)).all()
    seen.add(connection, organization, [content_id(organization, payload) for payload in payloads])
    stripped = {**_NAMELESS, "payload": None, "attributes": None, "size": ROW_BYTES}
    connection.execute(update(rejected).where(_row.id.in_(ids)).values(stripped))
    return bool(ids)


def _batch(connection: Connection, condition: ColumnElement[bool]) -> list[str]:
    sizes = connection.execute(select(_row.id, _row.size).where(condition).limit(BATCH_RECORDS)).all()
    return [row.id for row in within_batch_bytes(sizes)]
