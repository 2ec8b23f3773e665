"""Turns and their outcomes. Storing one twice changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from runjury_aggregator.tables import outcomes, schema, turns
from runjury_contracts.events import OutcomesRecorded, TurnRecorded
from runjury_contracts.outcomes import CheckedTurn, Outcome
from runjury_contracts.pages import Page
from runjury_contracts.problems import not_found
from runjury_kit.database.paging import Paging
from runjury_kit.database.statements import insert_new
from runjury_kit.schema import subject_values
from runjury_kit.tombstones import Tombstones


def add_turns(connection: Connection, events: Sequence[TurnRecorded]) -> None:
    insert_new(connection, turns, [_turn_row(event) for event in Tombstones(schema).alive(connection, events)])


def add_outcomes(connection: Connection, events: Sequence[OutcomesRecorded]) -> None:
    rows = []
    for event in Tombstones(schema).alive(connection, events):
        shared = {"organization": event.organization, "turn_id": event.about.turn, **subject_values(event.about)}
        rows += [{**shared, "id": outcome.id, "content": outcome} for outcome in event.data.outcomes]
    insert_new(connection, outcomes, rows)


def get(connection: Connection, organization: str, turn_id: str) -> CheckedTurn:
    query = select(turns).where(turns.c.organization == organization, turns.c.id == turn_id)
    if found := _with_outcomes(connection, connection.execute(query).all()):
        return found[0]
    raise not_found("turn", turn_id)


def page(
    connection: Connection, organization: str, filters: Mapping[str, str | None], paging: Paging
) -> Page[CheckedTurn]:
    wanted = [turns.c[name] == value for name, value in filters.items() if value is not None]
    query = select(turns).where(turns.c.organization == organization, *wanted)
    rows = paging.fetch(connection, query, [turns.c.time, turns.c.id], lambda row: row)
    return Page(items=_with_outcomes(connection, rows.items), next=rows.next)


def _turn_row(event: TurnRecorded) -> dict[str, Any]:
    turn = event.data.turn
    copied = {name: getattr(turn, name) for name in ("id", "time", "origin", "agent", "agent_version", "key")}
    return {"organization": event.organization, **copied, **subject_values(event.about), "content": turn}


def _with_outcomes(connection: Connection, rows: Sequence[Row[Any]]) -> list[CheckedTurn]:
    by_turn: dict[str, list[Outcome]] = defaultdict(list)
    query = select(outcomes.c.turn_id, outcomes.c.content).where(outcomes.c.turn_id.in_([row.id for row in rows]))
    for turn_id, outcome in connection.execute(query):
        by_turn[turn_id].append(outcome)
    return [
        CheckedTurn(
            **dict(row.content),
            run=row.run_id,
            outcomes=sorted(by_turn[row.id], key=lambda outcome: (outcome.attempt, outcome.position)),
        )
        for row in rows
    ]
