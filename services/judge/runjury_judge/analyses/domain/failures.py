"""What an analysis reads, what counts as one failure, and its findings: loss patterns at places in a conversation."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from runjury_base.documents import Record
from runjury_base.ids import digest
from runjury_base.text import clean_text
from runjury_checks.judged import JudgedCheck
from runjury_checks.kinds import KINDS
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.runs.analyses import UNCLASSIFIED, AnalysisRequest, FailedStep, Member, Taxonomy
from runjury_judge.analyses.domain.taxonomies import taxonomy_of

MOST_SUMMARY_CHARACTERS = 160
_MOST_CHARACTERS = 300
MOST_FINDINGS = 8
"""How many are kept of one failure. An agent in a loop makes the same mistake hundreds of times."""


class Failure(Record):
    """The failed checks of one step that share a taxonomy. A thumbs-down goes with those on the task's success."""

    taxonomy: Taxonomy
    step: FailedStep
    """It has the outcomes of those checks alone."""

    @property
    def id(self) -> str:
        return digest(self.step.subject.turn, self.taxonomy)[:32]

    @property
    def spans_conversation(self) -> bool:
        """Whether a check held the earlier turns to account too, and did not merely read them."""
        return self.step.subject.whole or any(KINDS[outcome.kind].whole_conversation for outcome in self.step.outcomes)

    @property
    def a_call_can_explain(self) -> bool:
        """A tool's error explains a task left undone. It does not explain an answer that says the task was done."""
        return not any(KINDS[outcome.kind].about_wording for outcome in self.step.outcomes)

    @property
    def is_the_users(self) -> bool:
        """Whether only the user's message failed, and nothing that the agent did."""
        return not self.step.thumbs_down and all(outcome.where == "input" for outcome in self.step.outcomes)

    @property
    def checks(self) -> list[str]:
        names = [outcome.name for outcome in self.step.outcomes]
        return list(dict.fromkeys([*names, "thumbs-down"] if self.step.thumbs_down else names))


def failures_of(step: FailedStep) -> Iterator[Failure]:
    of_feedback: list[Taxonomy] = ["task_success"] if step.thumbs_down else []
    for taxonomy in dict.fromkeys([*(taxonomy_of(outcome.kind) for outcome in step.outcomes), *of_feedback]):
        outcomes = [outcome for outcome in step.outcomes if taxonomy_of(outcome.kind) == taxonomy]
        own = {"outcomes": outcomes, "thumbs_down": step.thumbs_down if taxonomy in of_feedback else None}
        yield Failure(taxonomy=taxonomy, step=step.model_copy(update=own))


class AnalysisPlan(Record):
    """What an analysis reads and which models it asks, fixed when it starts."""

    request: AnalysisRequest
    """The request, with its agent as an identifier and both ends of its period filled in."""
    agent: str
    evaluation_id: str | None = None
    draft: bool = False
    run_key: str | None = None
    key: str
    judge: PinnedModel | None = None
    checks_judges: dict[str, PinnedModel] = {}
    """The judges of the checks, by identifier. Each explains the failures that it decided."""
    embedder: PinnedModel | None = None
    private_run: str | None = None
    """The private run whose own models the judges and the embedder may be."""
    about: dict[str, str] = {}
    """By name, what the agent's live checks look for."""

    def judge_of(self, failure: Failure) -> PinnedModel | None:
        judged = (outcome for outcome in failure.step.outcomes if issubclass(KINDS[outcome.kind], JudgedCheck))
        own = (self.checks_judges.get(outcome.judge.model) for outcome in judged if outcome.judge)
        return next(filter(None, own), self.judge)


class AnalysisTask(Record):
    """The payload of a job. The job's lane is its analysis's id."""

    failure: Failure | None = None
    """The failure to examine. Without one, the job gathers the failures, or groups them once all are examined."""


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


NO_ANSWER = "The judge gave no usable answer"
NOT_ASKED = "The judge was no longer asked"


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
    step = failure.step
    place = step.subject.place
    located: list[LocatedFinding] = []
    for finding in list(distinct.values())[:MOST_FINDINGS]:
        turn = turns[finding.turn]
        call = None if finding.call is None else (turn.tool_calls or [])[finding.call]
        member = Member(
            # JSON inside a tool's text can spell out what cleaning took from the text itself.
            reason=clean_text(finding.reason),
            by=finding.by,
            judge_model=None if finding.by == "rule" else judge_model,
            main=not located,
            checks=failure.checks,
            thread=step.subject.thread,
            turn_id=turn.id or step.subject.turn,
            failed_turn_id=None if finding.turn == -1 else turns[-1].id or step.subject.turn,
            message=turn.message and shortened(turn.message, _MOST_CHARACTERS),
            call=finding.call,
            tool=call.name[:_MOST_CHARACTERS] if call else None,
            arguments=shortened(call.arguments, _MOST_CHARACTERS) if call else None,
            title=step.title,
            scenario=place.scenario if place else None,
            repeat=place.repeat if place else None,
            step=place.step + 1 + finding.turn if place else None,
        )
        located.append(LocatedFinding(finding.pattern, clean_text(finding.summary), member))
    return located
