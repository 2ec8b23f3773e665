"""The catalogue of events. Topics, schemas, AsyncAPI and their tests all walk it."""

from dataclasses import dataclass

from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import (
    ActionAudited,
    DeletionCarriedOut,
    DeletionOrdered,
    JudgementRequested,
    JudgeUnavailable,
    OutcomesRecorded,
    RolloutEnded,
    RunFinished,
    ThresholdBreached,
    TickMissed,
    TurnChecked,
    TurnRecordedV1,
    TurnWithdrawn,
    UsageRecorded,
)
from runjury_contracts.events.recorded import TurnGraded, TurnRecorded
from runjury_contracts.turns.published import TurnCompleted


@dataclass(frozen=True)
class Channel:
    event: type[Event | TurnCompleted]
    producers: tuple[str, ...]
    consumers: tuple[str, ...]

    @property
    def event_type(self) -> str:
        return str(self.event.model_fields["type"].default)


_ALL = ("gateway", "registry", "orchestrator", "ingest", "evaluator", "judge", "aggregator", "alerting")

CATALOGUE = (
    Channel(TurnCompleted, (), ("ingest",)),
    Channel(TurnGraded, ("gateway", "orchestrator", "ingest", "evaluator"), ("aggregator",)),
    Channel(TurnRecorded, ("gateway", "orchestrator", "ingest"), ("evaluator",)),
    Channel(TurnRecordedV1, (), ("evaluator", "aggregator")),
    Channel(TurnWithdrawn, ("ingest",), ("aggregator",)),
    Channel(JudgementRequested, ("evaluator", "orchestrator"), ("judge",)),
    Channel(OutcomesRecorded, ("evaluator", "judge", "orchestrator"), ("orchestrator", "aggregator")),
    Channel(TurnChecked, ("aggregator",), ()),
    Channel(ThresholdBreached, ("aggregator",), ("alerting",)),
    Channel(JudgeUnavailable, ("judge", "aggregator"), ("alerting",)),
    Channel(RunFinished, ("orchestrator",), ("judge", "alerting")),
    Channel(TickMissed, ("orchestrator",), ("alerting",)),
    Channel(RolloutEnded, ("registry",), ("alerting",)),
    Channel(UsageRecorded, ("gateway", "orchestrator", "ingest", "evaluator", "judge", "aggregator"), ("aggregator",)),
    Channel(ActionAudited, ("registry", "orchestrator", "ingest", "judge", "aggregator", "alerting"), ("registry",)),
    Channel(DeletionOrdered, _ALL, _ALL),
    Channel(DeletionCarriedOut, _ALL, ("registry",)),
)


def topics_of(organization: str) -> list[str]:
    """Every topic that the organization's work passes through: the shared ones, and its own."""
    return [channel.event.topic.format(organization=organization) for channel in CATALOGUE]
