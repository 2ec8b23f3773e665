"""Rejected events, kept with the reason until they are replayed, discarded, too old or too many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, select, update

from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_base.text import clean_text
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.published import RejectedContent, RejectedEvent
from runjury_contracts.turns.turns import Turn
from runjury_ingest.domain.submissions import OTLP, Rejection, Submission
from runjury_ingest.tables import rejected
from runjury_kit.database.columns import now
from runjury_kit.database.paging import Paging
from runjury_kit.database.statements import insert_new
from runjury_kit.outbox import BATCH_RECORDS, within_batch_bytes

ROW_BYTES = 500
"""What a row counts for besides its content, so that the bound on bytes is one on rows too."""

_row = rejected.c
_LISTED = [
    *(_row[name] for name in RejectedEvent.model_fields if name != "kept"),
    _row.payload.is_not(None).label("kept"),
]


@dataclass(frozen=True)
class Selection:
    caller: Caller
    agent: str | None = None
    id: str | None = None

    @property
    def conditions(self) -> list[ColumnElement[bool]]:
        asked = {"organization": self.caller.organization, "agent": self.agent, "id": self.id}
        conditions = [_row[name] == value for name, value in asked.items() if value is not None]
        if self.caller.agents is not None:
            # An event that names no agent could be any team's, unless this very key published it.
            own = _row.agent.is_(None) & (_row.key == self.caller.key)
            conditions.append(_row.agent.in_(self.caller.agents) | own)
        return conditions


def add(connection: Connection, rejections: Sequence[Rejection]) -> None:
    insert_new(connection, rejected, [_values(rejection) for rejection in rejections])


def page(connection: Connection, selection: Selection, paging: Paging) -> Page[RejectedEvent]:
    query = select(*_LISTED).where(*selection.conditions)
    return paging.fetch(connection, query, [_row.rejected_at, _row.id], lambda row: RejectedEvent(**row._mapping))


def get(connection: Connection, selection: Selection) -> RejectedContent:
    row = connection.execute(select(*_LISTED, _row.payload).where(*selection.conditions)).first()
    if row is None:
        raise not_found("rejected event", selection.id)
    content = clean_text(row.payload.decode(errors="replace")) if row.kept else None
    return RejectedContent(**row._mapping, content=content)


def count(connection: Connection, selection: Selection) -> int:
    return connection.execute(select(func.count()).select_from(rejected).where(*selection.conditions)).scalar_one()


def kept_after(connection: Connection, selection: Selection, last: str) -> dict[str, Submission]:
    """A batch to replay, by id."""
    wanted = [*selection.conditions, _row.id > last, _row.payload.is_not(None)]
    sizes = connection.execute(select(_row.id, _row.size).where(*wanted).order_by(_row.id).limit(BATCH_RECORDS)).all()
    ids = [row.id for row in within_batch_bytes(sizes)]
    rows = connection.execute(select(rejected).where(_row.id.in_(ids)).order_by(_row.rejected_at))
    return {row.id: _submission(row) for row in rows}


def reword(connection: Connection, reasons: Mapping[str, str]) -> None:
    if reasons:
        statement = update(rejected).where(_row.id == bindparam("which")).values(reason=bindparam("why"))
        connection.execute(statement, [{"which": id_, "why": reason} for id_, reason in sorted(reasons.items())])


def remove(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(delete(rejected).where(_row.id.in_(ids)))


def discard(connection: Connection, selection: Selection) -> int:
    return connection.execute(delete(rejected).where(*selection.conditions)).rowcount


def trim(connection: Connection, most_bytes: int) -> None:
    """Delete the oldest of each organization that has more than that."""
    crowded = select(_row.organization).group_by(_row.organization).having(func.sum(_row.size) > most_bytes)
    for organization in connection.scalars(crowded).all():
        with_newer = func.sum(_row.size).over(order_by=[_row.rejected_at.desc(), _row.id.desc()]).label("bytes")
        ranked = select(_row.id, with_newer).where(_row.organization == organization).subquery()
        connection.execute(delete(rejected).where(_row.id.in_(select(ranked.c.id).where(ranked.c.bytes > most_bytes))))


def _values(rejection: Rejection) -> dict[str, Any]:
    submission = rejection.submission
    return {
        **{name: getattr(submission, name) for name in ("organization", "key", "origin", "published_at")},
        **rejection.labels,
        "id": rejection.id,
        "rejected_at": now(),
        "reason": rejection.reason,
        "size": ROW_BYTES + len(rejection.reason) + len(rejection.payload or b""),
        "attributes": None if rejection.payload is None else submission.attributes,
        "payload": rejection.payload,
        "malformed": rejection.malformed,
    }


def _submission(row: Row[Any]) -> Submission:
    content = Turn.model_validate_json(row.payload) if row.origin == OTLP else row.payload
    return Submission(row.organization, row.key, row.origin, row.published_at, content, row.attributes)
