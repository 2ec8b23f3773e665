"""The catalogue of events. Topics, schemas, AsyncAPI and their tests all walk it."""

from dataclasses import dataclass

from runjury_contracts.events import (
    DeletionOrdered,
    Event,
    JudgementRequested,
    OutcomesRecorded,
    RunFinished,
    TurnRecorded,
)


@dataclass(frozen=True)
class Channel:
    event: type[Event]
    producers: tuple[str, ...]
    consumers: tuple[str, ...]

    @property
    def event_type(self) -> str:
        return str(self.event.model_fields["type"].default)


CATALOGUE = (
    Channel(TurnRecorded, ("gateway", "orchestrator", "ingest"), ("evaluator", "aggregator")),
    Channel(JudgementRequested, ("evaluator",), ("judge",)),
    Channel(OutcomesRecorded, ("evaluator", "judge"), ("orchestrator", "aggregator")),
    Channel(RunFinished, ("orchestrator",), ("judge",)),
    Channel(DeletionOrdered, ("registry", "orchestrator"), ("orchestrator", "evaluator", "judge", "aggregator")),
)


def topics_of(organization: str) -> list[str]:
    """Every topic that the organization's work passes through: the shared ones, and its own."""
    return [channel.event.topic.format(organization=organization) for channel in CATALOGUE]
