"""A published turn, pinned to a version of its agent and held to the limits."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from runjury_base.limits import Limits
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.events.events import RecordedTurn, TurnRecorded
from runjury_contracts.turns.turns import Turn
from runjury_ingest.domain.submissions import NotKept, Submission


@dataclass(frozen=True)
class Pin:
    """What the registry says about a turn."""

    cast: ResolvedAgent
    key: str
    retention_days: int


def check_lengths(turn: Turn, limits: Limits) -> None:
    for name, text in (("message", turn.message), ("answer", turn.answer)):
        if text and len(text) > limits.max_text_characters:
            raise NotKept(f"The {name} is past {limits.describe('max_text_characters', 'characters')}.")


def record(submission: Submission, turn: Turn, pin: Pin, limits: Limits, now: datetime) -> TurnRecorded:
    if turn.time < now - timedelta(days=pin.retention_days):
        raise NotKept(f"The turn is older than the {pin.retention_days} days for which the organization keeps turns.")
    agent = pin.cast.agent
    pinned = turn.model_copy(update={"agent": agent.identifier, "agent_version": agent.version, "key": pin.key})
    event = TurnRecorded(
        source="ingest",
        organization=submission.organization,
        # So that an erasure also voids a turn that waited meanwhile, even if its publisher's clock is ahead.
        time=submission.published_at,
        traceparent=turn.span,
        data=RecordedTurn(turn=pinned, checks=pin.cast.live, outcomes=[]),
    )
    if len(event.encoded) > limits.max_event_bytes:
        raise NotKept(f"With its live checks, the turn is past {limits.describe('max_event_bytes', 'bytes')}.")
    return event
