"""What checks make of a turn."""

from typing import Literal, Self

from runjury_contracts.base import Record
from runjury_contracts.checks import BaseCheck, Check
from runjury_contracts.ids import derived_id
from runjury_contracts.models import PinnedModel
from runjury_contracts.turns import Turn, Usage

Status = Literal["passed", "failed", "undecided", "invalid"]


class JudgeCall(Record):
    model: str
    """The model's identifier."""
    name: str
    """The provider's name for it."""
    prompt_version: str
    usage: Usage = Usage()


class Decision(Record):
    status: Status
    reason: str | None = None
    """Always given when the check did not pass."""
    score: float | None = None
    judge: JudgeCall | None = None

    @classmethod
    def passed_if(cls, held: bool, otherwise: str, score: float | None = None) -> Self:
        return cls(status="passed", score=score) if held else cls(status="failed", reason=otherwise, score=score)

    @classmethod
    def undecided(cls, reason: str, judge: JudgeCall | None = None) -> Self:
        return cls(status="undecided", reason=reason, judge=judge)


class Outcome(Decision):
    id: str
    name: str
    kind: str
    required: bool
    position: int
    """The check's place among the checks of its step."""
    attempt: int = 1


class PlannedCheck(Record):
    """A check that a turn is due, with its judge already chosen."""

    position: int
    check: Check
    judge: PinnedModel | None = None
    """Null for a rule, and for a judged check when no judge could be found."""


class StepPlace(Record):
    """Where in a run a turn was taken. Positions count from 0, repeats from 1."""

    run: str
    evaluation: str
    scenario: int
    repeat: int
    step: int


class Subject(Record):
    """The turn that outcomes belong to. It says enough to store or erase them before that turn has arrived."""

    turn: str
    agent: str
    agent_version: int
    key: str
    thread: str
    user: str | None = None
    place: StepPlace | None = None

    @classmethod
    def of(cls, turn: Turn, place: StepPlace | None) -> Self:
        return cls(
            turn=turn.id,
            agent=turn.agent,
            agent_version=turn.agent_version,
            key=turn.key,
            thread=turn.thread,
            user=turn.user,
            place=place,
        )

    @property
    def run(self) -> str | None:
        return self.place.run if self.place else None

    @property
    def grading(self) -> str:
        """Which grading of the turn this is: the live one, or a given run's."""
        return self.run or "live"

    def outcome(self, position: int, check: BaseCheck, decision: Decision, attempt: int = 1) -> Outcome:
        return Outcome(
            id=derived_id("OUT", self.turn, self.grading, position, attempt),
            name=check.label,
            kind=check.kind,
            required=check.required,
            position=position,
            attempt=attempt,
            status=decision.status,
            reason=decision.reason,
            score=decision.score,
            judge=decision.judge,
        )


class CheckedTurn(Turn):
    run: str | None = None
    outcomes: list[Outcome]
