"""A published turn, pinned to a version of its agent and held to the limits."""

from runjury_contracts.casts import Cast
from runjury_contracts.events import RecordedTurn, TurnRecorded
from runjury_contracts.limits import Limits
from runjury_contracts.turns import Turn
from runjury_ingest.domain.submissions import NotKept


def check_lengths(turn: Turn, limits: Limits) -> None:
    for name, text in (("message", turn.message), ("answer", turn.answer)):
        if text and len(text) > limits.max_text_characters:
            raise NotKept(f"The {name} is past {limits.describe('max_text_characters', 'characters')}.")


def record(organization: str, turn: Turn, cast: Cast, key: str, limits: Limits) -> TurnRecorded:
    pinned = turn.model_copy(update={"agent": cast.agent.identifier, "agent_version": cast.agent.version, "key": key})
    data = RecordedTurn(turn=pinned, checks=cast.live, outcomes=[])
    event = TurnRecorded(source="ingest", organization=organization, traceparent=turn.span, data=data)
    if len(event.encoded) > limits.max_event_bytes:
        raise NotKept(f"With its live checks, the turn is past {limits.describe('max_event_bytes', 'bytes')}.")
    return event
