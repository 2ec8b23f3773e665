"""Played steps, and their outcomes as they arrive."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from runjury_contracts.events import TurnRecorded
from runjury_contracts.outcomes import Outcome
from runjury_contracts.runs import UNFINISHED
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks, inserted
from runjury_kit.jobs.queue import Lease
from runjury_kit.outbox import Outbox
from runjury_kit.schema import subject_values
from runjury_orchestrator.domain.conversations import Conversation, PlayedStep
from runjury_orchestrator.domain.scoring import Grade, merge
from runjury_orchestrator.store import runs
from runjury_orchestrator.tables import jobs, steps


@dataclass(frozen=True)
class TakenTurn:
    lease: Lease[Conversation]
    event: TurnRecorded
    steps: Sequence[PlayedStep]
    """The turn's own step, and any that its error skipped."""
    last: bool


def record(connection: Connection, taken: Sequence[TakenTurn], outbox: Outbox) -> list[bool]:
    """Store each turn with its event, and say for each whether its conversation may go on."""
    locked = runs.lock(connection, (turn.lease.lane for turn in taken))
    held = jobs.held(connection, [turn.lease for turn in taken])
    kept = [turn for turn in taken if turn.lease.id in held]
    rows = [_row(turn.lease.organization, step) for turn in kept for step in turn.steps]
    # A commit whose confirmation was lost is made again, and must not count twice.
    new = inserted(connection, steps, rows)
    kept_now = [turn for turn in kept if _key(turn.steps[0]) in new]
    # A turn that was in flight when its run stopped stays on the bill, but is not checked.
    stopped = {run_id for run_id, run in locked.items() if run.status not in UNFINISHED}
    unchecked = [_without_checks(turn.event) for turn in taken if turn.lease.lane in stopped]
    outbox.add(connection, [*(turn.event for turn in kept_now), *unchecked])
    jobs.finish(connection, [turn.lease for turn in kept if turn.last])
    _count(connection, outbox, locked, (step for turn in kept_now for step in turn.steps))
    return [turn.lease.id in held for turn in taken]


def add_outcomes(
    connection: Connection, outbox: Outbox, run_ids: Iterable[str], by_turn: Mapping[str, Sequence[Outcome]]
) -> None:
    """Outcomes of a step that has stopped waiting are dropped: it is graded, or its run has stopped or is gone."""
    locked = runs.lock(connection, run_ids)
    waiting = select(steps.c.content).where(steps.c.waiting_since.is_not(None))
    changed: list[PlayedStep] = [
        step.model_copy(update={"outcomes": merge(step.outcomes, by_turn[step.subject.turn])})
        for some in chunks(by_turn)
        for step in connection.scalars(waiting.where(steps.c.turn_id.in_(some)))
    ]
    if changed:
        connection.execute(
            update(steps).where(steps.c.turn_id == bindparam("turn")),
            [{"turn": step.subject.turn, "content": step, "waiting_since": _waiting(step)} for step in changed],
        )
    _count(connection, outbox, locked, changed)


def of_run(connection: Connection, run_id: str) -> Sequence[PlayedStep]:
    return connection.scalars(select(steps.c.content).where(steps.c.run_id == run_id)).all()


def of_conversation(connection: Connection, conversation: Conversation) -> Sequence[PlayedStep]:
    query = select(steps.c.content).order_by(steps.c.step)
    place = {"run_id": conversation.run, "scenario": conversation.scenario, "repeat": conversation.repeat}
    return connection.scalars(query.where(*(steps.c[name] == value for name, value in place.items()))).all()


def runs_waiting(connection: Connection, since: datetime) -> list[tuple[str, str]]:
    """The organization and id of each run with a step that has waited for its outcomes since before then."""
    query = select(steps.c.organization, steps.c.run_id).where(steps.c.waiting_since < since).distinct()
    return [(organization, run_id) for organization, run_id in connection.execute(query)]


def waiting(connection: Connection, run_id: str, since: datetime) -> Sequence[PlayedStep]:
    query = select(steps.c.content).where(steps.c.run_id == run_id, steps.c.waiting_since < since)
    return connection.scalars(query).all()


def restart_waiting(connection: Connection, run_id: str) -> None:
    runs.lock(connection, [run_id])
    still_waiting = (steps.c.run_id == run_id) & steps.c.waiting_since.is_not(None)
    connection.execute(update(steps).where(still_waiting).values(waiting_since=now()))


def _count(
    connection: Connection, outbox: Outbox, locked: Mapping[str, runs.RunRow], played: Iterable[PlayedStep]
) -> None:
    grades: dict[str, list[Grade]] = defaultdict(list)
    for step in played:
        if grade := step.grade:
            grades[step.place.run].append(grade)
    for run_id in sorted(grades):
        runs.count(connection, outbox, locked[run_id], grades[run_id])


def _key(step: PlayedStep) -> tuple[str, int, int, int]:
    return step.place.run, step.place.scenario, step.place.repeat, step.place.step


def _waiting(step: PlayedStep) -> datetime | None:
    return None if step.grade else now()


def _row(organization: str, step: PlayedStep) -> dict[str, Any]:
    return {
        **dict(zip(steps.primary_key.columns.keys(), _key(step), strict=True)),
        **subject_values(step.subject),
        "organization": organization,
        "turn_id": step.subject.turn,
        "waiting_since": _waiting(step),
        "content": step,
    }


def _without_checks(event: TurnRecorded) -> TurnRecorded:
    return event.model_copy(update={"data": event.data.model_copy(update={"checks": [], "outcomes": []})})
