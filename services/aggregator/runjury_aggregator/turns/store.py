"""Turns, their outcomes and the index of failed turns. Storing one twice changes nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from sqlalchemy import Column, Connection, Select, func, select, update

from runjury_aggregator.filters import visible_rows
from runjury_aggregator.labels.store import add_examples, add_judgements, labels_of
from runjury_aggregator.tables import schema
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import failures, outcomes, turns
from runjury_base.documents import Page
from runjury_base.limits import MIB
from runjury_base.problems import not_found
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import OutcomesRecorded, RecordedOutcomes, TurnRecorded
from runjury_contracts.runs.analyses import FailedTurn
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.outcomes import CheckedTurn, Outcome, Subject
from runjury_contracts.turns.turns import Turn, successor_of
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.pagination import Paging
from runjury_kit.database.schema import subject_values
from runjury_kit.database.statements import among, insert_new, inserted

PAGE_BYTES = 8 * MIB
"""A page ends before its turns and outcomes pass this size, but holds at least one turn."""


def add_turns(connection: Connection, events: Sequence[TurnRecorded]) -> list[dict[str, Any]]:
    """Returns the rows of the turns that were new."""
    first_of = {event.data.turn.id: event for event in reversed(Tombstones(schema).alive(connection, events))}
    rows = {turn: _turn_row(event) for turn, event in first_of.items()}
    new = [turn for (turn,) in inserted(connection, turns, list(rows.values()))]
    add_examples(connection, [first_of[turn] for turn in new])
    return [rows[turn] for turn in new]


def replace_continued(connection: Connection, events: Sequence[TurnRecorded]) -> list[dict[str, Any]]:
    """Marks as pending each record that a later one of its tool loop replaces, whichever came first.

    Returns their rows as they were.
    """
    chats = [event.data.turn for event in events if event.data.turn.origin in ("live", "try")]
    earlier = {turn.continues.previous for turn in chats if turn.continues}
    successors = {successor_of(turn.id): turn.id for turn in chats if turn.tool_calls}
    row = turns.c
    if successors:
        stored = connection.scalars(select(row.id).where(among(connection, row.id, successors)))
        earlier.update(successors[id_] for id_ in stored)
    if not earlier:
        return []
    replaced = among(connection, row.id, earlier) & ~row.pending
    before = connection.execute(select(row.organization, row.agent, row.time, row.traffic).where(replaced)).all()
    connection.execute(update(turns).where(replaced).values(pending=True, traffic=False))
    return [one._asdict() for one in before]


def add_outcomes(connection: Connection, events: Sequence[OutcomesRecorded]) -> list[OutcomesRecorded]:
    """Returns the events in their order, each with only those of its outcomes that were new, if any were."""
    events = Tombstones(schema).alive(connection, events)
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for event in events:
        turn = event.about.turn
        shared = {
            "organization": event.organization,
            "turn_id": turn,
            "happened_at": event.happened,
            **{name: getattr(event.about, name) for name in ("time", "agent", "origin")},
            **subject_values(event.about),
        }
        for outcome in event.data.outcomes:
            status = "undecided" if outcome.status == "invalid" else outcome.status
            own_columns = {"id": outcome.id, "name": outcome.name, "status": status, "content": outcome}
            rows.setdefault((turn, outcome.id), shared | own_columns)
    new = {key: rows[key]["content"] for key in inserted(connection, outcomes, list(rows.values()))}
    new_events = []
    for event in events:
        if own := [new.pop(key) for outcome in event.data.outcomes if (key := (event.about.turn, outcome.id)) in new]:
            new_events.append(with_only(event, own))
    add_judgements(connection, new_events)
    return new_events


def with_only(event: OutcomesRecorded, some: list[Outcome]) -> OutcomesRecorded:
    """The event with only these of its outcomes."""
    if len(some) == len(event.data.outcomes):
        return event
    return event.model_copy(update={"data": RecordedOutcomes(subject=event.about, outcomes=some)})


def get(connection: Connection, caller: Caller, turn_id: str) -> LabelledTurn:
    if connection.scalar(select(turns.c.id).where(turns.c.id == turn_id, *visible_rows(turns, caller))):
        return _with_outcomes(connection, caller.organization, [turn_id])[0]
    raise not_found("turn", turn_id)


def page(connection: Connection, selection: TurnSelection, paging: Paging) -> Page[LabelledTurn]:
    return _page_of(connection, selection.organization, *selection.query(), paging)


def _page_of(
    connection: Connection, organization: str, query: Select[Any], order: list[Column[Any]], paging: Paging
) -> Page[LabelledTurn]:
    """A page of whole turns. `query` selects a turn's id and the columns of `order`."""
    its = outcomes.alias()
    of_outcomes = select(func.coalesce(func.sum(func.length(its.c.content)), 0))
    size = turns.c.size + of_outcomes.where(its.c.turn_id == turns.c.id).scalar_subquery()
    query = query.add_columns(size.label("size"))
    rows = paging.fetch(connection, query, order, lambda row: row)
    fitting = sum(total <= PAGE_BYTES for total in accumulate(row.size for row in rows.items))
    if fitting < len(rows.items):
        rows = replace(paging, limit=max(1, fitting)).fetch(connection, query, order, lambda row: row)
    return Page(items=_with_outcomes(connection, organization, [row.id for row in rows.items]), next=rows.next)


def outcomes_of(connection: Connection, turn_ids: Collection[str]) -> dict[str, tuple[str, Outcome]]:
    """The outcomes of these turns by id, each with its thread."""
    query = select(outcomes.c.id, outcomes.c.thread, outcomes.c.content).where(outcomes.c.turn_id.in_(turn_ids))
    return {row.id: (row.thread, row.content) for row in connection.execute(query)}


def _turn_row(event: TurnRecorded) -> dict[str, Any]:
    turn = event.data.turn
    subject = event.about
    content = turn.model_dump_json()
    erred = "erred" if turn.error else None
    return {
        "organization": event.organization,
        **{name: getattr(turn, name) for name in ("id", "time", "origin", "agent", "agent_version", "key", "pending")},
        **subject_values(subject),
        "draft": turn.draft,
        "ending": "blocked" if turn.blocked_at else erred,
        "blocked_at": turn.blocked_at,
        "happened_at": subject.happened,
        "traffic": subject.is_traffic and not turn.pending,
        "size": len(content.encode()),
        "content": content,
    }


def _with_outcomes(connection: Connection, organization: str, ids: Sequence[str]) -> list[LabelledTurn]:
    by_turn: dict[str, list[Outcome]] = defaultdict(list)
    query = select(outcomes.c.turn_id, outcomes.c.content).where(outcomes.c.turn_id.in_(ids))
    for turn_id, outcome in connection.execute(query):
        by_turn[turn_id].append(outcome)
    marked = labels_of(connection, [outcome for some in by_turn.values() for outcome in some])
    # By id alone: given the organization too, SQLite would walk the index of all its turns.
    rows = {row.id: row for row in connection.execute(select(turns).where(turns.c.id.in_(ids)))}
    return [
        LabelledTurn(
            **dict(Turn.model_validate_json(row.content, extra="ignore"), pending=row.pending),
            run=row.run_id,
            outcomes=(own := sorted(by_turn[row.id], key=lambda outcome: (outcome.attempt, outcome.position))),
            labels=[marked[outcome.id] for outcome in own if outcome.id in marked],
        )
        for row in map(rows.get, ids)
        if row and row.organization == organization
    ]


def add_failures(connection: Connection, events: Sequence[OutcomesRecorded]) -> None:
    """Index the turns that failed a check, so that they are found without reading those that did not."""
    rows = [
        {"organization": e.organization, "turn_id": e.about.turn, "agent": e.about.agent, "time": e.about.time}
        for e in events
        if any(outcome.status == "failed" for outcome in e.data.outcomes)
    ]
    insert_new(connection, failures, rows)


def failures_page(connection: Connection, period: TurnSelection, paging: Paging) -> Page[FailedTurn]:
    """A failure is listed once its turn has arrived too. A pending turn's is listed, as it counts in pass rates."""
    order = [failures.c.time, failures.c.turn_id]
    query = select(*order, turns.c.id).join_from(failures, turns, turns.c.id == failures.c.turn_id)
    query = query.where(failures.c.organization == period.organization, failures.c.agent == period.agent)
    found = _page_of(connection, period.organization, query.where(*period.in_period(failures.c.time)), order, paging)
    return Page(items=[_failed_turn(turn) for turn in found.items], next=found.next)


def _failed_turn(turn: CheckedTurn) -> FailedTurn:
    return FailedTurn(
        subject=Subject.of(turn, None),
        turn=TranscriptTurn.delivered(turn),
        outcomes=[outcome for outcome in turn.outcomes if outcome.status == "failed"],
        withheld=turn.withholds,
        truncated=turn.truncated,
    )
