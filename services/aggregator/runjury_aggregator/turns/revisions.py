"""A turn's higher revision takes the place of its lower ones, in whichever order their records and outcomes come."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Row, delete, select, update

from runjury_aggregator.labels.tables import judgements
from runjury_aggregator.turns.domain import Decided
from runjury_aggregator.turns.passes import rules_in
from runjury_aggregator.turns.rows import turn_of
from runjury_aggregator.turns.tables import failures, outcomes, passed_rules, revisions, turns
from runjury_contracts.events.events import OutcomesRecorded, RecordedOutcomes, TurnWithdrawn
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.database.columns import now
from runjury_kit.database.statements import among, insert_new, lock

Revising = TurnRecorded | OutcomesRecorded | TurnWithdrawn
SomeEvent = TypeVar("SomeEvent", bound=Revising)


class _Revision(NamedTuple):
    turn: str
    number: int
    organization: str


class Advance(NamedTuple):
    latest: dict[str, int]
    """By turn, for those that have been corrected."""
    undone: list[Decided]
    """The outcomes of lower revisions that were deleted, and are still to be taken out of the counts."""

    def current(self, events: Sequence[SomeEvent]) -> Sequence[SomeEvent]:
        """The events that no higher revision has overtaken."""
        if not self.latest:
            return events
        return [event for event in events if (own := _revision_of(event)).number == self.latest.get(own.turn, 0)]


def advance(connection: Connection, events: Sequence[Revising]) -> Advance:
    """Notes the revisions that a batch tells of. Call it before any other lock but the tombstones'."""
    seen = list(map(_revision_of, events))
    corrections = sorted(one for one in seen if one.number)
    for organization in sorted({one.organization for one in seen}):
        lock(connection, revisions.name, organization, shared=not corrections)
    known = revisions.c
    query = select(known.turn_id, known.revision).where(among(connection, known.turn_id, {one.turn for one in seen}))
    latest = {row.turn_id: row.revision for row in connection.execute(query)}
    higher = {one.turn: one for one in corrections if one.number > latest.get(one.turn, 0)}
    if not higher:
        return Advance(latest, [])
    rows = [
        {"organization": one.organization, "turn_id": one.turn, "revision": one.number, "created_at": now()}
        for one in higher.values()
    ]
    connection.execute(delete(revisions).where(among(connection, known.turn_id, higher)))
    insert_new(connection, revisions, rows)
    return Advance(latest | {turn: one.number for turn, one in higher.items()}, _delete_outcomes(connection, higher))


def delete_outdated(
    connection: Connection, latest: Mapping[str, int], times: Mapping[str, datetime]
) -> list[TurnRecorded]:
    """Deletes the lower revisions of the turns in `times`, and returns them as they came.

    All revisions of a turn have the same event `time`, which its row does not keep.
    """
    if not times:
        return []
    rows = connection.execute(select(turns).where(among(connection, turns.c.id, times)).with_for_update())
    stored = [_as_event(row, times[row.id]) for row in rows]
    outdated = [event for event in stored if event.data.turn.revision < latest[event.id]]
    connection.execute(delete(turns).where(among(connection, turns.c.id, [event.id for event in outdated])))
    return outdated


def _revision_of(event: Revising) -> _Revision:
    if isinstance(event, TurnRecorded):
        return _Revision(event.data.turn.id, event.data.turn.revision, event.organization)
    named = event.data if isinstance(event, TurnWithdrawn) else event.about
    return _Revision(named.turn, named.revision, event.organization)


def _delete_outcomes(connection: Connection, turn_ids: Collection[str]) -> list[Decided]:
    its = among(connection, turns.c.id, turn_ids)
    query = select(turns, passed_rules.c.rules).join_from(turns, passed_rules, passed_rules.c.id == turns.c.passed)
    packed = connection.execute(query.where(its)).all()
    connection.execute(update(turns).where(its).values(passed=None, scores=None))
    deleting = delete(outcomes).where(among(connection, outcomes.c.turn_id, turn_ids))
    whole = connection.execute(deleting.returning(outcomes)).all()
    connection.execute(delete(failures).where(among(connection, failures.c.turn_id, turn_ids)))
    connection.execute(delete(judgements).where(among(connection, judgements.c.id, [row.id for row in whole])))
    return [*_packed(packed), *map(_whole, whole)]


def _as_event(row: Row[Any], time: datetime) -> TurnRecorded:
    data = RecordedTurn(turn=turn_of(row))
    return TurnRecorded(source="aggregator", id=row.id, time=time, organization=row.organization, data=data)


def _packed(rows: Iterable[Row[Any]]) -> Iterable[Decided]:
    for row in rows:
        event = _as_event(row, row.time)
        yield Decided(event, event.data.turn, [], rules_in(row), row.scores or {})


def _whole(row: Row[Any]) -> Decided:
    counted_by = {name: getattr(row, name) for name in ("time", "origin", "draft", "agent", "agent_version", "release")}
    subject = Subject(turn=row.turn_id, key="", thread=row.thread, user=row.user_id, **counted_by)
    data = RecordedOutcomes(subject=subject, outcomes=[row.outcome])
    event = OutcomesRecorded(source="aggregator", organization=row.organization, data=data)
    return Decided(event, subject, data.outcomes)
