"""From a finding to what is kept of it: enough to show where it happened without the conversation at hand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from runjury_base.text import clean_text
from runjury_contracts.runs.analyses import Member
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_judge.losses.domain.failures import Failure
from runjury_judge.losses.domain.findings import MOST_FINDINGS, Finding, shortened

_MOST_CHARACTERS = 300


@dataclass(frozen=True)
class Placed:
    pattern: str
    summary: str
    member: Member


def placed(
    failure: Failure, turns: Sequence[TranscriptTurn], findings: Iterable[Finding], judge_model: str | None = None
) -> list[Placed]:
    """A mistake that the agent repeated is kept once, where it first made it."""
    distinct: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        distinct.setdefault((finding.pattern, finding.summary), finding)
    return [
        Placed(finding.pattern, clean_text(finding.summary), _member(failure, turns, finding, judge_model, main=not at))
        for at, finding in enumerate(list(distinct.values())[:MOST_FINDINGS])
    ]


def _member(
    failure: Failure, turns: Sequence[TranscriptTurn], finding: Finding, judge_model: str | None, *, main: bool
) -> Member:
    step, turn = failure.step, turns[finding.turn]
    subject, place = step.subject, step.subject.place
    call = None if finding.call is None else (turn.tool_calls or [])[finding.call]
    return Member(
        # JSON inside a tool's text can spell out what cleaning took from the text itself.
        reason=clean_text(finding.reason),
        by=finding.by,
        judge_model=None if finding.by == "rule" else judge_model,
        main=main,
        checks=list(dict.fromkeys(outcome.name for outcome in step.outcomes)),
        thread=subject.thread,
        turn_id=turn.id or subject.turn,
        message=turn.message and shortened(turn.message, _MOST_CHARACTERS),
        call=finding.call,
        tool=call.name[:_MOST_CHARACTERS] if call else None,
        arguments=shortened(call.arguments, _MOST_CHARACTERS) if call else None,
        title=step.title,
        scenario=place.scenario if place else None,
        repeat=place.repeat if place else None,
        step=place.step + 1 + finding.turn if place else None,
    )
