"""One playing of one script, and what is kept of each of its steps."""

from collections.abc import Sequence
from typing import Literal, Self

from runjury_base.documents import JsonObject, Record
from runjury_base.ids import derived_id
from runjury_contracts.checks import BaseCheck
from runjury_contracts.live.checks import Where
from runjury_contracts.runs.runs import Ending, Gone
from runjury_contracts.turns.outcomes import Outcome, StepPlace, Subject
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import CutOff, Remark, ToolCall, ToolSearch, Turn, Unfound, Usage
from runjury_orchestrator.domain.goals import goal_checks
from runjury_orchestrator.domain.scoring import Grade, grade_step
from runjury_orchestrator.domain.scripts import Script

WHOLE = -1
"""Among a conversation's stored steps, the position of the one that holds the outcomes of all of it."""


class Conversation(Record):
    """Its thread and its turns' ids follow from its place, so a turn taken again after a crash is the same turn."""

    run: str
    evaluation: str
    scenario: int
    repeat: int
    draft_version: int | None = None
    """Of the evaluation, if that is a draft, which has secrets of its own."""

    @classmethod
    def of_job(cls, job_id: str, evaluation: str) -> Self:
        run, repeat, scenario = job_id.split("/")
        return cls(run=run, evaluation=evaluation, scenario=int(scenario), repeat=int(repeat))

    @property
    def job_id(self) -> str:
        """In the order of play: every scenario once, before any is repeated."""
        return f"{self.run}/{self.repeat:04}/{self.scenario:08}"

    @property
    def thread(self) -> str:
        return derived_id("THR", self.run, self.scenario, self.repeat)

    def turn_id(self, step: int) -> str:
        return derived_id("TRN", self.run, self.scenario, self.repeat, step)

    def place(self, step: int) -> StepPlace:
        return StepPlace(**vars(self), step=step)


class StepResult(Record):
    """What a report shows of a turn."""

    answer: str | None = None
    cut_off: CutOff | None = None
    tool_calls: list[ToolCall] = []
    duration_ms: int | None = None
    error: str | None = None
    outage: bool = False
    """The turn, or the one that kept it from being taken, was stopped by another's failure."""
    skipped: bool = False
    blocked_by: list[str] = []
    blocked_at: Where | None = None
    truncated: bool = False
    usage: Usage = Usage()
    gone: Gone | None = None

    @classmethod
    def of(cls, turn: Turn) -> Self:
        copied = ("answer", "duration_ms", "error", "outage", "blocked_by", "blocked_at", "truncated", "usage")
        fields = {name: getattr(turn, name) for name in copied}
        return cls(tool_calls=turn.tool_calls or [], cut_off=turn.as_delivered().cut_off, **fields)


class Evidence(Record):
    """What checks read of a turn and a report does not show. Null means not reported, as in a turn."""

    instructions: str | None = None
    tools: list[JsonObject] | None = None
    tool_searches: list[ToolSearch] | None = None
    topics: list[str] | None = None
    context: list[str] | None = None
    reports_calls: bool = False
    unfound: dict[str, Unfound] = {}
    remarks: list[Remark] = []
    """Only those that a step's own checks read."""
    attachments: list[str] = []
    unread: list[str] = []

    @classmethod
    def of(cls, turn: Turn) -> Self:
        copied = ("instructions", "tools", "tool_searches", "topics", "context", "unfound")
        fields = {name: getattr(turn, name) for name in copied}
        return cls(reports_calls=turn.tool_calls is not None, remarks=turn.as_delivered().remarks, **fields)


class Answer(Record):
    """The part of a step that can be graded again."""

    result: StepResult
    message: str | None = None
    """Kept only when a simulated user wrote it. Others are in the script."""
    ending: Ending | None = None
    """Of a simulated conversation as a whole."""

    def as_turn(self, turn_id: str, message: str, evidence: Evidence | None) -> TranscriptTurn:
        """Steps that an earlier release stored have no evidence. A recording's message may have had no text."""
        result, evidence = self.result, evidence or Evidence()
        calls = result.tool_calls if result.tool_calls or evidence.reports_calls else None
        return TranscriptTurn.model_validate(
            {**vars(evidence), **vars(result), "id": turn_id, "message": message or None, "tool_calls": calls}
        )


class PlayedStep(Answer):
    subject: Subject
    place: StepPlace
    checks: int
    """How many outcomes it is due."""
    outcomes: list[Outcome] = []
    counts: Literal["score", "verdict", "nothing"] = "score"
    """What its grade moves. Whatever moves the score moves the verdict too."""
    needs_a_decision: bool = False
    """It does not pass on checks that are all undecided or invalid. Steps that an earlier release stored did."""
    deferred: list[int] = []
    """The positions of checks that wait for the run to show what its endpoint reports."""

    @property
    def position(self) -> int:
        return WHOLE if self.subject.whole else self.place.step

    def message_in(self, script: Script) -> str:
        return script.steps[self.position].message if self.message is None else self.message

    def checks_in(self, script: Script) -> Sequence[BaseCheck]:
        """Those whose outcomes it may be waiting for."""
        if not self.subject.whole:
            return script.checks_of(self.place.step)
        return [*script.checks, *goal_checks(script, self.ending)][: self.checks]

    @property
    def grade(self) -> Grade | None:
        answered = self.result.answer is not None
        return grade_step(answered, self.checks, self.outcomes, needs_a_decision=self.needs_a_decision)

    @property
    def is_outage(self) -> bool:
        """Whether all that kept it from passing is a judge or a provider that was down or refused the key."""
        if not (self.result.outage or any(outcome.outage for outcome in self.outcomes)) or self.grade != "failed":
            return False
        if self.result.outage:
            return not any(outcome.required and outcome.status == "failed" for outcome in self.outcomes)
        at_best = [one.model_copy(update={"status": "passed"}) if one.outage else one for one in self.outcomes]
        return self.model_copy(update={"outcomes": at_best}).grade != "failed"
