"""What live checks make of one stored turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from runjury_checks.deciding import TurnReader
from runjury_checks.grading import grade
from runjury_checks.texts import given_in, read_by, said_in
from runjury_contracts.checks import ResponseTime
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import Decision, Outcome, PlannedCheck, Subject
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import Turn
from runjury_orchestrator.backtests.planning import is_sampled
from runjury_turns.truncation import MARK


@dataclass(frozen=True)
class Reading:
    subject: Subject
    sampled: bool
    outcomes: list[Outcome]
    """Of the checks whose text is there. Those that need a judge are added once `requests` are answered."""
    requests: list[JudgementRequest]
    unreadable: list[Outcome]
    """Of the checks whose text is not."""


def read_turn(turn: Turn, checks: Sequence[PlannedCheck], key: str, *, sampled: bool) -> Reading:
    """Checks read what the agent itself last said, never a fallback reply or the notice of a withheld answer."""
    turn = turn.at_attempt(max(turn.attempts, 1)).model_copy(update={"withheld": [], "key": key})
    subject = Subject.of(turn, None)
    readable = []
    unreadable = []
    for planned in (planned for planned in checks if sampled or not is_sampled(planned)):
        if lack := _lack(turn, planned):
            unreadable.append(subject.outcome(planned, Decision.undecided(lack)))
        else:
            readable.append(planned)
    outcomes, requests = grade(subject, turn, readable)
    return Reading(subject, sampled, outcomes, requests, unreadable)


def on_every_turn(checks: Sequence[PlannedCheck]) -> list[PlannedCheck]:
    """A backtest has one sample for all judged checks, so a review's own does not apply."""
    return [p.model_copy(update={"live": p.live.model_copy(update={"sample": 1})}) if p.live else p for p in checks]


def _lack(turn: Turn, planned: PlannedCheck) -> str | None:
    noun, text = ("message", turn.message) if planned.reads_input else ("answer", turn.answer)
    check = planned.check
    if turn.truncated and text and check.reads_text and MARK in text:
        return f"Only a part of the {noun} was stored."
    if turn.truncated and _is_cut(turn, planned):
        return "Only a part of the turn was stored."
    if text is None and not _finds_something(turn, planned):
        return f"The turn has no {noun} of its own to check."
    return None


def _finds_something(turn: Turn, planned: PlannedCheck) -> bool:
    """Whether the check fails, or its judge may fail it, on the rest of the turn."""
    decision = TurnReader(turn).decide(planned.check, on_input=planned.reads_input, blocks=planned.blocks)
    return decision is None or decision.status == "failed"


def _is_cut(turn: Turn, planned: PlannedCheck) -> bool:
    check = planned.check
    if check.sees != "answer":
        return MARK in turn.model_dump_json(include=set(TranscriptTurn.model_fields))
    if not check.reads_text:
        deeds = {"tool_calls", "tool_searches", "topics"}
        return not isinstance(check, ResponseTime) and MARK in turn.model_dump_json(include=deeds)
    sources = check.sources(blocks=planned.blocks)
    # Where whole calls are missing, so are their results.
    if {"tool_calls", "tool_results"} & set(sources) and any(call.name == MARK for call in turn.tool_calls or []):
        return True
    texts = given_in(turn) if planned.reads_input else said_in(turn)
    return any(MARK in text.text for text in read_by(check, texts, blocks=planned.blocks))
