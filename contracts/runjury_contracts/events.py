"""The facts that services exchange, as CloudEvents 1.0 JSON.

Within a version, fields are only added, and readers ignore those they do not know. No event holds a secret.
"""

from datetime import UTC, datetime
from typing import ClassVar, Literal

from pydantic import Field

from runjury_contracts.base import Record
from runjury_contracts.ids import new_id
from runjury_contracts.outcomes import Outcome, PlannedCheck, StepPlace, Subject
from runjury_contracts.runs import Run
from runjury_contracts.turns import Turn

Erasable = Literal["evaluation", "run", "thread", "user"]
Mark = tuple[Erasable, str]
"""Something that can be deleted, and its id."""


class Event(Record):
    topic: ClassVar[str]
    """The topic's name, after the deployment's prefix."""

    specversion: Literal["1.0"] = "1.0"
    type: str
    source: str
    id: str = Field(default_factory=lambda: new_id("EVT"))
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    organization: str
    traceparent: str | None = None

    @property
    def partition_key(self) -> str:
        return self.id

    @property
    def marks(self) -> list[Mark]:
        """The things whose deletion voids this event."""
        return []


def marks_of(subject: Subject) -> list[Mark]:
    marks: list[Mark] = [("thread", subject.thread)]
    if subject.user:
        marks.append(("user", subject.user))
    if subject.place:
        marks += [("run", subject.place.run), ("evaluation", subject.place.evaluation)]
    return marks


class TurnEvent(Event):
    """An event about one turn, which is what topics are partitioned by."""

    @property
    def about(self) -> Subject:
        subject: Subject = self.data.subject  # type: ignore[attr-defined]
        return subject

    @property
    def partition_key(self) -> str:
        return self.about.turn

    @property
    def marks(self) -> list[Mark]:
        return marks_of(self.about)


class RecordedTurn(Record):
    turn: Turn
    place: StepPlace | None = None
    checks: list[PlannedCheck] = []
    """Still to be decided."""
    outcomes: list[Outcome] = []
    """Decided where the turn was taken. The evaluator forwards them."""

    @property
    def subject(self) -> Subject:
        return Subject.of(self.turn, self.place)


class TurnRecorded(TurnEvent):
    """A turn has happened."""

    topic = "internal.turns"
    type: Literal["runjury.turn.recorded.v1"] = "runjury.turn.recorded.v1"
    data: RecordedTurn


class JudgementRequest(Record):
    subject: Subject
    message: str
    answer: str
    checks: list[PlannedCheck]


class JudgementRequested(TurnEvent):
    """A turn has checks that only a model can decide."""

    topic = "internal.judgements"
    type: Literal["runjury.judgement.requested.v1"] = "runjury.judgement.requested.v1"
    data: JudgementRequest


class RecordedOutcomes(Record):
    subject: Subject
    outcomes: list[Outcome]


class OutcomesRecorded(TurnEvent):
    """Some or all of a turn's checks are decided. It may arrive before the turn does."""

    topic = "internal.outcomes"
    type: Literal["runjury.outcomes.recorded.v1"] = "runjury.outcomes.recorded.v1"
    data: RecordedOutcomes


class RunFinished(Event):
    """A run has completed, failed or been cancelled."""

    topic = "internal.runs"
    type: Literal["runjury.run.finished.v1"] = "runjury.run.finished.v1"
    data: Run


class Deletion(Record):
    kind: Erasable
    id: str


class DeletionOrdered(Event):
    """Every service erases what it holds of this, and leaves a tombstone so that it cannot come back."""

    topic = "internal.deletions"
    type: Literal["runjury.deletion.ordered.v1"] = "runjury.deletion.ordered.v1"
    data: Deletion
