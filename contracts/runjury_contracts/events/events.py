"""The facts that services exchange, other than the turn in `recorded.py`.

Within a version, fields are only added, and readers ignore those they do not know. No event holds a secret.
"""

from datetime import datetime
from functools import cached_property
from typing import Literal

from runjury_base.documents import Record
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.audit import Action
from runjury_contracts.billing.usage import Spending
from runjury_contracts.events.envelope import Event, TurnEvent
from runjury_contracts.events.recorded import RecordedTurn, TurnGraded, TurnRecorded
from runjury_contracts.live.notifications import JudgeOutage
from runjury_contracts.live.rates import Breach
from runjury_contracts.live.rollouts import Rollout
from runjury_contracts.runs.runs import Run
from runjury_contracts.runs.schedules import MissedTick
from runjury_contracts.turns.erasures import Deletion, Mark, Progress, marks_of
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, StepPlace, Subject
from runjury_contracts.turns.turns import EventName, Origin, Turn


class Withdrawal(Record):
    turn: str
    revision: int
    """Every earlier revision is void."""


class TurnWithdrawn(Event):
    """Late spans show that a traced turn is part of another, or its correction was rejected. `time` is the turn's."""

    topic = "internal.withdrawals"
    type: Literal["runjury.turn.withdrawn.v1"] = "runjury.turn.withdrawn.v1"
    data: Withdrawal

    @property
    def partition_key(self) -> str:
        return self.data.turn


class RecordedTurnV1(Record):
    turn: Turn
    place: StepPlace | None = None
    checks: list[PlannedCheck] = []
    """Still to be decided."""
    outcomes: list[Outcome] = []
    """Decided where the turn was taken. The evaluator forwards them."""


class TurnRecordedV1(TurnEvent):
    """A turn as the first release sent it: alone, with its checks and outcomes in full. It is read, and never made."""

    topic = "internal.turns"
    type: Literal["runjury.turn.recorded.v1"] = "runjury.turn.recorded.v1"
    data: RecordedTurnV1

    @cached_property
    def about(self) -> Subject:
        return Subject.of(self.data.turn, self.data.place, self.time)

    def bare(self) -> TurnRecorded:
        """The turn by itself, to be stored and billed."""
        return TurnRecorded.continuing(self, RecordedTurn(turn=self.data.turn, place=self.data.place))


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
    revision: int = 0
    """Once late spans have corrected the turn, the outcomes of its lower revisions are void."""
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


TURN_EVENTS: tuple[type[Event], ...] = (
    TurnRecorded,
    TurnGraded,
    TurnRecordedV1,
    JudgementRequested,
    OutcomesRecorded,
    TurnChecked,
)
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


class RolloutEnded(Event):
    """A candidate was promoted or rolled back, by hand or by its verdict."""

    topic = "internal.rollouts"
    type: Literal["runjury.rollout.ended.v1"] = "runjury.rollout.ended.v1"
    data: Rollout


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

    @property
    def partition_key(self) -> str:
        """The count of turns must arrive before the report that may finish the erasure."""
        return self.data.erasure
