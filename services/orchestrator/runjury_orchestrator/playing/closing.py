"""Grades a conversation that is over by its scenario's own checks, and a simulated one by its user's goal too."""

from collections.abc import Sequence
from typing import NamedTuple

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_checks.grading import grade
from runjury_contracts.checks import BaseCheck
from runjury_contracts.events.events import (
    Event,
    JudgementRequest,
    JudgementRequested,
    OutcomesRecorded,
    RecordedOutcomes,
)
from runjury_contracts.runs.runs import Ending
from runjury_contracts.turns.outcomes import Decision, Outcome, PlannedCheck, Subject
from runjury_orchestrator.domain.conversations import WHOLE, PlayedStep, StepResult
from runjury_orchestrator.domain.goals import goal_checks
from runjury_orchestrator.domain.objections import Objection, objection_to
from runjury_orchestrator.domain.scoring import merge
from runjury_orchestrator.domain.scripts import invalid_outcomes, outcome_of, undecided
from runjury_orchestrator.domain.simulating import simulator_of
from runjury_orchestrator.domain.transcripts import Steps, as_one_turn
from runjury_orchestrator.domain.unfound import to_defer
from runjury_orchestrator.playing.stage import Stage
from runjury_orchestrator.playing.user import ending_of, user_met_an_outage
from runjury_orchestrator.store.steps import Progress

_GOAL_MISSED = "The turns ran out before the user's goal was reached, and the scenario has no required check to decide."
_USER = BaseCheck(kind="simulate", name="simulated user")


class _Grading(NamedTuple):
    outcomes: list[Outcome]
    requests: Sequence[JudgementRequested] = ()
    deferred: Sequence[int] = ()


def close(stage: Stage, steps: Steps, limits: Limits) -> Progress:
    script = stage.script
    last = max(len(steps) - 1, 0)
    subject = stage.subject(last).model_copy(update={"turn": stage.conversation.turn_id(WHOLE), "whole": True})
    ending, fault = ending_of(stage) if script.simulate else (None, None)
    hindrance = fault or _hindrance(stage)
    outage = any(step.result.outage for step in stage.played) or user_met_an_outage(stage)
    goal = goal_checks(script, ending)
    checks = [*script.checks, *goal]
    try:
        if hindrance:
            unknown = undecided(subject, checks, hindrance, outage=outage)
            grading = _Grading(merge(_found(stage, subject, steps), unknown))
        else:
            grading = _grade(stage, subject, steps, goal, limits)
    except Refused as refusal:
        grading = _Grading(merge(_found(stage, subject, steps), undecided(subject, checks, str(refusal))))
    outcomes = grading.outcomes
    objection = _objection(stage, ending, fault, outcomes) if script.simulate else None
    if objection:
        outcomes = [*outcomes, outcome_of(subject, len(checks), *objection)]
    events: list[Event] = [*grading.requests]
    if outcomes:
        events.append(OutcomesRecorded(**stage.envelope(), data=RecordedOutcomes(subject=subject, outcomes=outcomes)))
    whole = PlayedStep(
        subject=subject,
        place=stage.conversation.place(last),
        checks=len(checks) + bool(objection),
        result=StepResult(answer=None if script.simulate and hindrance else "", error=fault, outage=outage),
        ending=ending,
        outcomes=outcomes,
        counts="score" if script.simulate else "verdict",
        needs_a_decision=not any(step.checks for step in script.steps),
        deferred=list(grading.deferred),
    )
    return Progress(stage.lease, [whole], events, last=True, of_endpoint=stage.asks_an_endpoint)


def by_reference(request: JudgementRequest) -> JudgementRequest:
    """The judge fetches a whole conversation, which no event could be sure to hold."""
    return JudgementRequest(subject=request.subject, message="", answer="", checks=request.checks)


def _hindrance(stage: Stage) -> str | None:
    for number, step in enumerate(stage.played, 1):
        if step.result.error:
            return step.result.error if step.result.skipped else f"Turn {number} erred, which ended the conversation."
    return None


def _found(stage: Stage, subject: Subject, steps: Steps) -> list[Outcome]:
    """The failures of forbidding rules in a conversation that cannot be graded whole.

    Each turn is read alone, since one that erred reports no calls, and as unfinished, so that only a find decides.
    """
    rules = [planned for planned in stage.script.plan(None, stage.cast) if not planned.check.slow]
    found: list[Outcome] = []
    for step, evidence in steps if rules else ():
        if not (step.result.skipped or step.result.truncated):
            turn = as_one_turn(subject, stage.script, [(step, evidence)])
            outcomes, _ = grade(subject, turn.model_copy(update={"cut_off": "interrupted"}), rules)
            found += (outcome for outcome in outcomes if outcome.status == "failed")
    return found


def _objection(stage: Stage, ending: Ending | None, fault: str | None, own: Sequence[Outcome]) -> Objection | None:
    """Why a simulated conversation did not pass, even where there is no check to say so."""
    if fault:
        return Objection(_USER, Decision.undecided(fault, outage=user_met_an_outage(stage)))
    for step in stage.played:
        if objection := objection_to(step.result, own):
            return objection
    if ending == "out_of_turns" and not any(check.required for check in stage.script.checks):
        return Objection(_USER, Decision.undecided(_GOAL_MISSED))
    return None


def _grade(stage: Stage, subject: Subject, steps: Steps, goal: Sequence[BaseCheck], limits: Limits) -> _Grading:
    """Raises Refused if the conversation cannot be read, or its checks cannot be sent."""
    script = stage.script
    turn = as_one_turn(subject, script, steps)
    planned = script.plan(None, stage.cast)
    if script.simulate:
        judge = stage.cast.judge or simulator_of(script.simulate, stage.cast)
        planned += (PlannedCheck(position=len(script.checks), check=check, judge=judge) for check in goal)
    outcomes, requests = grade(subject, turn, planned)
    judged = [one for request in requests for one in request.checks]
    deferred = to_defer(turn.unfound, outcomes, judged) if stage.asks_an_endpoint else []
    deferred = [position for position in deferred if position < len(script.checks)]
    if deferred:
        outcomes, requests = grade(subject, turn, [one for one in planned if one.position not in deferred])
    events = [JudgementRequested(**stage.envelope(), data=by_reference(request)) for request in requests]
    if any(len(event.encoded) > limits.max_event_bytes for event in events):
        raise Refused(413, f"The scenario's checks are past {limits.describe('max_event_bytes', 'bytes')}.")
    return _Grading(merge(outcomes, invalid_outcomes(subject, script.checks)), events, deferred)
