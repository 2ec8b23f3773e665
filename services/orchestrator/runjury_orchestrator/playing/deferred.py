"""Applies the checks that waited to learn what a run's endpoint reports, once all its conversations are played."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select, update

from runjury_base.problems import Refused
from runjury_checks.grading import grade
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.events.events import (
    Event,
    JudgementRequest,
    JudgementRequested,
    OutcomesRecorded,
    RecordedOutcomes,
)
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.turns import Turn
from runjury_kit.database.columns import now
from runjury_kit.outbox import Outbox
from runjury_orchestrator import tables
from runjury_orchestrator.domain.conversations import Conversation, Evidence, PlayedStep
from runjury_orchestrator.domain.scripts import Script, undecided
from runjury_orchestrator.domain.transcripts import as_one_turn, turns_of
from runjury_orchestrator.domain.unfound import completed, reported_in
from runjury_orchestrator.playing.closing import by_reference
from runjury_orchestrator.store import runs, snapshots, steps

_BY_TURN = update(tables.steps).where(tables.steps.c.turn_id == bindparam("turn"))


def settle(connection: Connection, outbox: Outbox, organization: str, run_id: str, wake: asyncio.Event) -> None:
    """Does nothing while a conversation of the run is still to be played."""
    if not runs.lock(connection, [run_id]) or tables.jobs.has_unfinished(connection, organization, run_id):
        return
    _complete_evidence(connection, run_id)
    deferring = [step for step in steps.waiting(connection, run_id, None) if step.deferred]
    if not deferring:
        return
    cast = snapshots.cast_of(connection, run_id)
    envelope = {"source": "orchestrator", "organization": organization}
    recorded = []
    events: list[Event] = []
    for step in deferring:
        outcomes, requests = _grade(connection, step, cast)
        events += (JudgementRequested(**envelope, data=request) for request in requests)
        if outcomes:
            recorded.append(RecordedOutcomes(subject=step.subject, outcomes=outcomes))
            events.append(OutcomesRecorded(**envelope, data=recorded[-1]))
    released = [{"turn": one.subject.turn, "content": one.model_copy(update={"deferred": []})} for one in deferring]
    connection.execute(_BY_TURN.values(waiting_since=now()), released)
    outbox.add(connection, events)
    steps.add_outcomes(connection, outbox, [run_id], recorded, wake)


def _complete_evidence(connection: Connection, run_id: str) -> None:
    """Stored, so that judges and re-gradings read the same."""
    row = tables.steps.c
    reported: set[str] = set()
    lacking = {}
    for turn_id, evidence in connection.execute(select(row.turn_id, row.evidence).where(row.run_id == run_id)):
        if evidence:
            reported |= reported_in(evidence)
            if evidence.unfound:
                lacking[turn_id] = evidence
    changes = [
        {"turn": turn_id, "evidence": completed(evidence, reported)}
        for turn_id, evidence in lacking.items()
        if not reported.isdisjoint(evidence.unfound)
    ]
    if changes:
        connection.execute(_BY_TURN, changes)


def _grade(
    connection: Connection, step: PlayedStep, cast: ResolvedAgent
) -> tuple[list[Outcome], Sequence[JudgementRequest]]:
    subject, place = step.subject, step.place
    script = snapshots.script_at(connection, place.run, place.scenario)
    at = None if subject.whole else place.step
    stored = steps.with_evidence(connection, Conversation.model_validate(vars(place)), before=place.step + 1)
    try:
        turn = as_one_turn(subject, script, stored) if subject.whole else _as_taken(subject, script, *stored[-1])
    except Refused as refusal:
        outcomes = undecided(subject, script.checks_of(at), str(refusal))
        return [outcome for outcome in outcomes if outcome.position in step.deferred], []
    outcomes, requests = grade(subject, turn, [one for one in script.plan(at, cast) if one.position in step.deferred])
    return outcomes, [by_reference(request) for request in requests] if subject.whole else requests


def _as_taken(subject: Subject, script: Script, step: PlayedStep, evidence: Evidence | None) -> Turn:
    [turn] = turns_of(script, [(step, evidence)])
    stop = step.result.model_dump(include={"outage", "blocked_by", "blocked_at"})
    return Turn.model_validate({**vars(subject), **vars(turn), **stop})
