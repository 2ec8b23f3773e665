"""A finding is a loss pattern at a place in a conversation."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from runjury_base.text import clean_text
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.runs.analyses import UNCLASSIFIED, Member
from runjury_judge.analyses.domain.failures import Failure

MOST_SUMMARY_CHARACTERS = 160
MOST_FINDINGS = 8
"""How many are kept of one failure. An agent in a loop makes the same mistake hundreds of times."""


@dataclass(frozen=True)
class LossFinding:
    pattern: str
    summary: str
    """What happened, without the particulars. Findings are grouped by it, and a cluster is named after it."""
    reason: str
    by: Literal["rule", "judge"] | None = None
    turn: int = -1
    """Counted back from the end, so that it holds however many of the earlier turns were read."""
    call: int | None = None


def unclassified(summary: str, detail: str = "") -> LossFinding:
    return LossFinding(UNCLASSIFIED, summary, f"{summary}. {detail}".strip())


def merged(by_judge: Sequence[LossFinding], by_rule: Sequence[LossFinding]) -> list[LossFinding]:
    """Both lists as one, in the judge's order, main cause first. Where they agree, the rule's words are kept."""
    known = {(one.pattern, one.turn, one.call): one for one in by_rule}
    ranked = [known.get((one.pattern, one.turn, one.call), one) for one in by_judge if one.pattern != UNCLASSIFIED]
    return list(dict.fromkeys([*ranked, *by_rule] or by_judge))


def headline(text: str) -> str:
    """The text as a summary: short, never blank, and with no full stop."""
    line = shortened(text, MOST_SUMMARY_CHARACTERS).removesuffix(".") or "(no words)"
    return line[0].upper() + line[1:]


def shortened(value: Any, most: int) -> str:
    """The value on one line of at most that many characters."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    line = " ".join(text[: most * 10].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


_MOST_CHARACTERS = 300


@dataclass(frozen=True)
class LocatedFinding:
    """What is stored of a finding: enough to show where it happened without the conversation at hand."""

    pattern: str
    summary: str
    member: Member


def locate(
    failure: Failure, turns: Sequence[TranscriptTurn], findings: Iterable[LossFinding], judge_model: str | None = None
) -> list[LocatedFinding]:
    """A mistake that the agent repeated is kept once, where it first made it."""
    distinct: dict[tuple[str, str], LossFinding] = {}
    for finding in findings:
        distinct.setdefault((finding.pattern, finding.summary), finding)
    return [
        LocatedFinding(
            finding.pattern, clean_text(finding.summary), _member(failure, turns, finding, judge_model, main=not at)
        )
        for at, finding in enumerate(list(distinct.values())[:MOST_FINDINGS])
    ]


def _member(
    failure: Failure, turns: Sequence[TranscriptTurn], finding: LossFinding, judge_model: str | None, *, main: bool
) -> Member:
    step = failure.step
    subject = step.subject
    place = subject.place
    turn = turns[finding.turn]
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
