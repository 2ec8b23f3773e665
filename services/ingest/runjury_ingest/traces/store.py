"""Spans that wait to become a turn. Any replica may add to a trace, and any may assemble it."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, bindparam, delete, func, or_, select, update

from runjury_base.ids import digest
from runjury_base.limits import Limits
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.erasures import Deletion, Mark, marks_of
from runjury_erasure.schema import erased_by
from runjury_erasure.tombstones import Tombstones
from runjury_ingest.domain import turn_time
from runjury_ingest.tables import schema
from runjury_ingest.traces.domain.assembly import Trace, first
from runjury_ingest.traces.domain.spans import ClosedTrace, Span
from runjury_ingest.traces.tables import spans, traces
from runjury_kit.bus.outbox import BATCH_RECORDS, within_batch_bytes
from runjury_kit.database.columns import now
from runjury_kit.database.statements import among, dialect_insert, insert_rows

_row = traces.c
_SPAN_LIST = TypeAdapter(list[Span], config={"defer_build": True})


@dataclass(frozen=True)
class SpanBatch:
    """The spans of one trace in one request, ready to be stored."""

    spans: list[Span]
    content: bytes

    @classmethod
    def of(cls, some: list[Span]) -> "SpanBatch":
        return cls(some, _SPAN_LIST.dump_json(some, exclude_none=True))

    @property
    def marks(self) -> list[Mark]:
        """What erases these spans. Retention does not: a turn that is too old is rejected, so its publisher hears."""
        marks = marks_of(first(self.spans, "thread"), first(self.spans, "user"))
        return [mark for mark in marks if mark[0] != "retention"]

    def happened(self, arrived_at: datetime) -> datetime:
        start = min(min(span.start for span in self.spans) / 1e9, arrived_at.timestamp())
        return turn_time(datetime.fromtimestamp(start, UTC), arrived_at)


@dataclass(frozen=True)
class ClaimedTrace:
    row: Row[Any]
    contents: list[bytes]

    @property
    def id(self) -> str:
        return str(self.row.id).partition(":")[0]

    def trace(self) -> Trace:
        found = [span for content in self.contents for span in _SPAN_LIST.validate_json(content)]
        partial = self.row.id != f"{self.id}:{self.row.organization}"
        return Trace(self.row.organization, self.id, self.row.began_at, found, self.row.judged, partial)


def past_limit(row: Row[Any], limits: Limits) -> str | None:
    if row.spans > limits.max_trace_spans:
        return f"The trace is past {limits.describe('max_trace_spans', 'spans')}."
    if row.size > limits.max_body_bytes:
        return f"The trace is past {limits.describe('max_body_bytes', 'bytes')}."
    return None


def add(
    connection: Connection, caller: Caller, batches: Mapping[str, SpanBatch], quiet: timedelta, limits: Limits
) -> list[tuple[int, str]]:
    """Returns how many spans were refused, and why, for each trace that is past a limit."""
    # A key that is limited to some agents must not be able to add to the turn of another.
    owner = caller.organization + ("" if caller.agents is None else f":{digest(*sorted(caller.agents))[:16]}")
    at = now()
    by_id = {f"{trace}:{owner}": batches[trace] for trace in sorted(batches)}
    surviving = Tombstones(schema).surviving(
        connection, list(by_id), lambda id_: (caller.organization, by_id[id_].marks, by_id[id_].happened(at))
    )
    shared = {"organization": caller.organization, "key": caller.key, "began_at": at, "due_at": at + quiet}
    statement = dialect_insert(connection.dialect.name, traces)
    new = statement.excluded
    grown = {"spans": _row.spans + new.spans, "size": _row.size + new.size, "claim": None, "closed_at": None}
    times = {"due_at": new.due_at, "began_at": func.coalesce(_row.began_at, new.began_at)}
    statement = statement.on_conflict_do_update(index_elements=[_row.id], set_=grown | times)
    added = [{**shared, "id": id_, "spans": len(one.spans), "size": len(one.content)} for id_, one in by_id.items()]
    totals = connection.execute(statement.returning(_row.id, _row.spans, _row.size, _row.judged), added)
    rows = []
    refused = []
    for total in totals.all():
        batch = by_id[total.id]
        if reason := past_limit(total, limits):
            refused.append((len(batch.spans), reason))
        elif not (total.judged and total.judged.ignores(batch.spans)):
            about = {"thread": first(batch.spans, "thread"), "user_id": first(batch.spans, "user")}
            place = {"organization": caller.organization, "trace_id": total.id, "position": total.spans}
            rows.append({**place, **about, "content": batch.content})
    insert_rows(connection, spans, rows)
    if erased := by_id.keys() - set(surviving):
        close(connection, dict.fromkeys(erased, ClosedTrace()))
    return refused


def erase_traces(connection: Connection, organization: str, deletion: Deletion) -> bool:
    """Erase a batch of whole traces, since only some of a trace's spans say whose it is. Says whether there was any."""
    theirs = select(spans.c.trace_id).where(or_(*erased_by(spans, organization, deletion)))
    query = select(_row.id).where(_row.id.in_(theirs)).order_by(_row.id).limit(BATCH_RECORDS)
    ids = connection.scalars(query.with_for_update()).all()
    close(connection, dict.fromkeys(ids, ClosedTrace()))
    return bool(ids)


def any_due(connection: Connection) -> bool:
    return connection.scalar(select(_row.id).where(_row.due_at <= now()).limit(1)) is not None


def claim(connection: Connection, lease: timedelta) -> tuple[str, list[ClaimedTrace]]:
    """A batch of traces that are due, which come due again if they are not settled within the lease."""
    at = now()
    token = secrets.token_hex(8)
    query = select(traces).where(_row.due_at <= at).order_by(_row.due_at).limit(BATCH_RECORDS)
    due = connection.execute(query.with_for_update(skip_locked=True)).all()
    rows = {row.id: row for row in within_batch_bytes(due)}
    connection.execute(update(traces).where(among(connection, _row.id, rows)).values(claim=token, due_at=at + lease))
    contents = defaultdict(list)
    stored = select(spans.c.trace_id, spans.c.content).where(among(connection, spans.c.trace_id, rows))
    for trace_id, content in connection.execute(stored.order_by(spans.c.trace_id, spans.c.position)):
        contents[trace_id].append(content)
    return token, [ClaimedTrace(row, contents[id_]) for id_, row in rows.items()]


def still_claimed(connection: Connection, token: str, ids: Sequence[str]) -> set[str]:
    """The traces that have had no new span and no other claim. They stay so until the transaction ends."""
    query = select(_row.id).where(among(connection, _row.id, ids), _row.claim == token).order_by(_row.id)
    return set(connection.scalars(query.with_for_update()))


def postpone(connection: Connection, until: Mapping[str, datetime]) -> None:
    if until:
        statement = update(traces).where(_row.id == bindparam("which")).values(claim=None)
        connection.execute(statement, [{"which": id_, "due_at": due_at} for id_, due_at in until.items()])


def close(connection: Connection, judged: Mapping[str, ClosedTrace | None]) -> None:
    """Drop the spans. Of a trace that never gave a turn, nothing needs to be remembered."""
    connection.execute(delete(spans).where(among(connection, spans.c.trace_id, judged)))
    connection.execute(delete(traces).where(_row.id.in_([id_ for id_, memory in judged.items() if memory is None])))
    if remembered := [{"which": id_, "judged": memory} for id_, memory in judged.items() if memory]:
        emptied = {"began_at": None, "due_at": None, "spans": 0, "size": 0, "claim": None, "closed_at": now()}
        connection.execute(update(traces).where(_row.id == bindparam("which")).values(emptied), remembered)
