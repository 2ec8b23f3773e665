"""Played steps, and their outcomes as they arrive."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from runjury_contracts.events.events import Event, RecordedOutcomes, TurnRecorded
from runjury_contracts.runs.runs import UNFINISHED
from runjury_contracts.turns.outcomes import Outcome
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks, inserted
from runjury_kit.jobs.queue import Lease
from runjury_kit.outbox import Outbox
from runjury_kit.schema import subject_values
from runjury_orchestrator.domain import briefs
from runjury_orchestrator.domain.conversations import WHOLE, Conversation, Evidence, PlayedStep
from runjury_orchestrator.domain.scoring import merge
from runjury_orchestrator.domain.transcripts import Steps
from runjury_orchestrator.store import completion, runs
from runjury_orchestrator.tables import jobs, of_one_conversation, steps

_IN_ORDER = select(steps.c.content).where(of_one_conversation(steps), steps.c.step != WHOLE).order_by(steps.c.step)
_WITH_EVIDENCE = _IN_ORDER.add_columns(steps.c.evidence).where(steps.c.step < bindparam("before"))


@dataclass(frozen=True)
class Progress:
    """What one commit adds to a conversation."""

    lease: Lease[Conversation]
    steps: Sequence[PlayedStep]
    """A turn's own step and any that its error skipped, or the whole conversation's."""
    events: Sequence[Event]
    last: bool
    evidence: Evidence | None = None
    """Of the first step's turn."""
    of_endpoint: bool = False
    """Whether the agent is an endpoint, so that checks of the run may have been deferred."""


def record(
    connection: Connection, made: Sequence[Progress], outbox: Outbox, wake: asyncio.Event | None = None
) -> list[bool]:
    """Store each one's steps with its events, and say for each whether its conversation may go on.

    `wake` is set if that calls for replays. Without it, a worker finds them when it next looks.
    """
    locked = runs.lock(connection, (progress.lease.lane for progress in made))
    held = jobs.held(connection, [progress.lease for progress in made])
    kept = [progress for progress in made if progress.lease.id in held]
    # A commit whose confirmation was lost is made again, and must not count twice.
    new = inserted(connection, steps, [_row(progress, step) for progress in kept for step in progress.steps])
    kept_now = [progress for progress in kept if _key(progress.steps[0]) in new]
    # A turn that was in flight when its run stopped stays on the bill, but is not checked.
    stopped = {run_id for run_id, run in locked.items() if run.status not in UNFINISHED}
    late = (event for progress in made if progress.lease.lane in stopped for event in progress.events)
    unchecked = [_without_checks(e) for e in late if isinstance(e, TurnRecorded) and not e.data.turn.replayed]
    outbox.add(connection, [*(event for progress in kept_now for event in progress.events), *unchecked])
    jobs.finish(connection, [progress.lease for progress in kept if progress.last])
    _count(connection, outbox, locked, (step for progress in kept_now for step in progress.steps), wake)
    return [progress.lease.id in held for progress in made]


def add_outcomes(
    connection: Connection,
    outbox: Outbox,
    run_ids: Iterable[str],
    recorded: Sequence[RecordedOutcomes],
    wake: asyncio.Event | None = None,
) -> None:
    """Outcomes of a step that has stopped waiting are dropped: it is graded, or its run has stopped or is gone.

    So are those of another answer. A restored run takes its later turns again under the same ids, at a new time.
    """
    locked = runs.lock(connection, run_ids)
    by_answer: dict[tuple[str, datetime], list[Outcome]] = defaultdict(list)
    for one in recorded:
        by_answer[one.subject.turn, one.subject.time] += (outcome for outcome in one.outcomes if outcome.mode is None)
    waiting = select(steps.c.content).where(steps.c.waiting_since.is_not(None))
    changed: list[PlayedStep] = [
        step.model_copy(update={"outcomes": merge(step.outcomes, arrived)})
        for some in chunks({turn for turn, _ in by_answer})
        for step in connection.scalars(waiting.where(steps.c.turn_id.in_(some)))
        if (arrived := by_answer.get((step.subject.turn, step.subject.time))) is not None
    ]
    if changed:
        connection.execute(
            update(steps).where(steps.c.turn_id == bindparam("turn")),
            [{"turn": step.subject.turn, **_state(step)} for step in changed],
        )
    _count(connection, outbox, locked, changed, wake)


def of_run(connection: Connection, run_id: str) -> Iterable[PlayedStep]:
    """In order of place. Each is parsed only when it is reached."""
    return connection.scalars(select(steps.c.content).where(steps.c.run_id == run_id).order_by(*steps.primary_key))


def of_scenarios(connection: Connection, run_id: str, positions: Sequence[int]) -> Iterable[PlayedStep]:
    query = select(steps.c.content).where(steps.c.run_id == run_id, steps.c.scenario.in_(positions))
    return connection.scalars(query.order_by(*steps.primary_key))


def play_of(connection: Connection, run_id: str, turn_id: str) -> tuple[int, int] | None:
    """The scenario and the repeat in which the turn was taken."""
    rows = connection.execute(select(steps.c.run_id, steps.c.scenario, steps.c.repeat).filter_by(turn_id=turn_id))
    return next(((row.scenario, row.repeat) for row in rows if row.run_id == run_id), None)


def begun(connection: Connection, run_id: str, positions: Sequence[int]) -> set[tuple[int, int]]:
    """The scenario and the repeat of each conversation of these scenarios that has a step."""
    query = select(steps.c.scenario, steps.c.repeat).where(steps.c.run_id == run_id, steps.c.scenario.in_(positions))
    return {(scenario, repeat) for scenario, repeat in connection.execute(query.distinct())}


def of_conversation(connection: Connection, conversation: Conversation) -> Sequence[PlayedStep]:
    return connection.scalars(_IN_ORDER, vars(conversation)).all()


def with_evidence(connection: Connection, conversation: Conversation, before: int) -> Steps:
    rows = connection.execute(_WITH_EVIDENCE, {**vars(conversation), "before": before})
    return [(step, evidence) for step, evidence in rows]


def runs_waiting(connection: Connection, since: datetime) -> list[tuple[str, str]]:
    """The organization and id of each run with a step that has waited for its outcomes since before then."""
    query = select(steps.c.organization, steps.c.run_id).where(steps.c.waiting_since < since).distinct()
    return [(organization, run_id) for organization, run_id in connection.execute(query)]


def waiting(connection: Connection, run_id: str, since: datetime | None) -> Sequence[PlayedStep]:
    """The steps that have waited for their outcomes since before then, or at all."""
    waits = steps.c.waiting_since < since if since else steps.c.waiting_since.is_not(None)
    query = select(steps.c.content).where(steps.c.run_id == run_id, waits)
    return connection.scalars(query).all()


def restart_waiting(connection: Connection, run_id: str) -> None:
    runs.lock(connection, [run_id])
    still_waiting = (steps.c.run_id == run_id) & steps.c.waiting_since.is_not(None)
    connection.execute(update(steps).where(still_waiting).values(waiting_since=now()))


def _count(
    connection: Connection,
    outbox: Outbox,
    locked: Mapping[str, runs.RunRow],
    played: Iterable[PlayedStep],
    wake: asyncio.Event | None,
) -> None:
    graded = defaultdict(list)
    for step in played:
        if step.grade:
            graded[step.place.run].append(step)
    for run_id in sorted(graded):
        if runs.count(connection, locked[run_id], graded[run_id]):
            completion.conclude(connection, outbox, locked[run_id].organization, run_id, wake or asyncio.Event())


def _key(step: PlayedStep) -> tuple[str, int, int, int]:
    return step.place.run, step.place.scenario, step.place.repeat, step.position


def _state(step: PlayedStep) -> dict[str, Any]:
    waiting_since, brief = (None, briefs.of_step(step)) if step.grade else (now(), None)
    return {"content": step, "waiting_since": waiting_since, "brief": brief}


def _row(progress: Progress, step: PlayedStep) -> dict[str, Any]:
    return {
        **dict(zip(steps.primary_key.columns.keys(), _key(step), strict=True)),
        **subject_values(step.subject),
        "organization": progress.lease.organization,
        "turn_id": step.subject.turn,
        **_state(step),
        "evidence": progress.evidence if step is progress.steps[0] else None,
    }


def _without_checks(event: TurnRecorded) -> TurnRecorded:
    return event.model_copy(update={"data": event.data.model_copy(update={"checks": [], "outcomes": []})})
