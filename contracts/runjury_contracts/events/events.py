"""The facts that services exchange, as CloudEvents 1.0 JSON.

Within a version, fields are only added, and readers ignore those they do not know. No event holds a secret.
"""

from abc import abstractmethod
from datetime import UTC, datetime
from functools import cached_property
from typing import ClassVar, Literal, Self

from pydantic import Field
from pydantic_core import to_json

from runjury_base.documents import Record
from runjury_base.ids import new_id
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.audit import Action
from runjury_contracts.billing.usage import Spending
from runjury_contracts.live.notifications import JudgeOutage
from runjury_contracts.live.rates import Breach
from runjury_contracts.runs.runs import Run
from runjury_contracts.runs.schedules import MissedTick
from runjury_contracts.turns.erasures import Deletion as Deletion
from runjury_contracts.turns.erasures import Mark, Progress, marks_of
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, StepPlace, Subject
from runjury_contracts.turns.turns import EventName, Origin, Turn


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

    @classmethod
    def after(cls, cause: "Event", source: str, data: Record) -> Self:
        """An event of the same organization and trace as its cause."""
        fields = {"source": source, "organization": cause.organization, "traceparent": cause.traceparent}
        return cls.model_validate({**fields, "data": data})

    @cached_property
    def encoded(self) -> bytes:
        """As it is sent. Whoever makes an event measures it first, and should not pay twice."""
        return to_json(self)

    def __copy__(self) -> Self:
        # A copy is made to be changed, so it must not inherit what was worked out from the original.
        copy = super().__copy__()
        for worked_out in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[worked_out]
        return copy

    @property
    def destination(self) -> str:
        """The topic of this very event. An organization's own topics have `{organization}` in their name."""
        return self.topic.format(organization=self.organization)

    @property
    def partition_key(self) -> str:
        return self.id

    @property
    def marks(self) -> list[Mark]:
        """The things whose deletion voids this event."""
        return []

    @property
    def happened(self) -> datetime:
        """The erasure of a thread or a user voids only what happened before it."""
        return self.time


class TurnEvent(Event):
    """An event about one turn, which is what topics are partitioned by."""

    @property
    @abstractmethod
    def about(self) -> Subject: ...

    @property
    def partition_key(self) -> str:
        return self.about.turn

    @property
    def marks(self) -> list[Mark]:
        marks, place = marks_of(self.about.thread, self.about.user), self.about.place
        return [*marks, ("run", place.run), ("evaluation", place.evaluation)] if place else marks

    @property
    def happened(self) -> datetime:
        return self.about.happened


class RecordedTurn(Record):
    turn: Turn
    place: StepPlace | None = None
    checks: list[PlannedCheck] = []
    """Still to be decided."""
    outcomes: list[Outcome] = []
    """Decided where the turn was taken. The evaluator forwards them."""


class TurnRecorded(TurnEvent):
    """A turn has happened."""

    topic = "internal.turns"
    type: Literal["runjury.turn.recorded.v1"] = "runjury.turn.recorded.v1"
    data: RecordedTurn

    @cached_property
    def about(self) -> Subject:
        return Subject.of(self.data.turn, self.data.place, self.time)

    @property
    def partition_key(self) -> str:
        """The records of a caller's tool loop go to one consumer, which lets each replace the one before."""
        turn = self.data.turn
        return turn.continues.first if turn.continues else turn.id


class JudgementRequest(Record):
    subject: Subject
    message: str
    answer: str
    """What the checks read, except live checks on the input, which read the message."""
    checks: list[PlannedCheck]
    turn: TranscriptTurn | None = None
    """Given when a check sees more than the answer. Earlier turns are fetched from the service that holds them.

    For a whole conversation, this is null and the two texts are empty: all of it is fetched.
    """
    labelled: bool = False
    """The turn is an example that tests the judge, so a failure is no loss to analyse."""


class JudgementRequested(TurnEvent):
    """A turn has checks that only a model can decide."""

    topic = "internal.judgements"
    type: Literal["runjury.judgement.requested.v1"] = "runjury.judgement.requested.v1"
    data: JudgementRequest

    @property
    def about(self) -> Subject:
        return self.data.subject


class RecordedOutcomes(Record):
    subject: Subject
    outcomes: list[Outcome]
    refusal: str | None = None
    """Why a step's judge could not be paid for, as when the key has reached its limit. The run fails with it."""


class OutcomesRecorded(TurnEvent):
    """Some or all of a turn's checks are decided. It may arrive before the turn does."""

    topic = "internal.outcomes"
    type: Literal["runjury.outcomes.recorded.v1"] = "runjury.outcomes.recorded.v1"
    data: RecordedOutcomes

    @property
    def about(self) -> Subject:
        return self.data.subject


class TurnOutcomes(Record):
    turn: str
    """The id that publishing the turn, or the guarded reply, gave."""
    event: EventName | None = None
    """The `source` and `id` under which the turn was published."""
    span: str | None = None
    """The publisher's own span for the turn, as a W3C `traceparent`."""
    time: datetime
    origin: Origin
    agent: str
    agent_version: int
    release: str | None = None
    thread: str
    user: str | None = None
    outcomes: list[Outcome]


class TurnChecked(Event):
    """For an organization's own consumers: some or all of the live checks of a real turn are decided."""

    topic = "outcomes.{organization}"
    type: Literal["runjury.turn.checked.v1"] = "runjury.turn.checked.v1"
    data: TurnOutcomes

    @property
    def partition_key(self) -> str:
        return self.data.turn

    @property
    def marks(self) -> list[Mark]:
        return marks_of(self.data.thread, self.data.user)

    @property
    def happened(self) -> datetime:
        return min(self.data.time, self.time)


TURN_EVENTS: tuple[type[Event], ...] = (TurnRecorded, JudgementRequested, OutcomesRecorded, TurnChecked)
"""Those that hold a conversation's text."""


class ThresholdBreached(Event):
    """Too many of a live check's last outcomes did not pass. It is repeated now and then while that lasts."""

    topic = "internal.breaches"
    type: Literal["runjury.threshold.breached.v1"] = "runjury.threshold.breached.v1"
    data: Breach


class JudgeUnavailable(Event):
    """Live checks cannot be decided, as their judge is down. It is repeated now and then while that lasts."""

    topic = "internal.outages"
    type: Literal["runjury.judge.unavailable.v1"] = "runjury.judge.unavailable.v1"
    data: JudgeOutage


class RunFinished(Event):
    """A run has completed, failed or been cancelled."""

    topic = "internal.runs"
    type: Literal["runjury.run.finished.v1"] = "runjury.run.finished.v1"
    data: Run


class TickMissed(Event):
    """A schedule could not start its runs."""

    topic = "internal.ticks"
    type: Literal["runjury.tick.missed.v1"] = "runjury.tick.missed.v1"
    data: MissedTick


class ActionAudited(Event):
    """Somebody changed something, signed in or started a run."""

    topic = "internal.audit"
    type: Literal["runjury.action.audited.v1"] = "runjury.action.audited.v1"
    data: Action


class UsageRecorded(Event):
    """A key was charged for calls to a model that are in no turn, such as a judge's."""

    topic = "internal.usage"
    type: Literal["runjury.usage.recorded.v1"] = "runjury.usage.recorded.v1"
    data: Spending


class DeletionOrdered(Event):
    """Every service erases what it holds of this, and leaves a tombstone so that it cannot come back."""

    topic = "internal.deletions"
    type: Literal["runjury.deletion.ordered.v1"] = "runjury.deletion.ordered.v1"
    data: Deletion

    @property
    def partition_key(self) -> str:
        """An organization's orders of retention replace each other, so they must arrive in order."""
        return self.organization if self.data.kind == "retention" else self.id


class DeletionCarriedOut(Event):
    """A service has done its part of an order that belongs to an erasure."""

    topic = "internal.erasures"
    type: Literal["runjury.deletion.carried_out.v1"] = "runjury.deletion.carried_out.v1"
    data: Progress
