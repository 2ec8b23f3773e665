"""A conversation as a judge reads it."""

from typing import Self

from runjury_base.documents import JsonObject, Record
from runjury_contracts.turns.turns import CutOff, Remark, ToolCall, ToolSearch, Turn, Unfound


class TranscriptTurn(Record):
    """Null means not reported, as in a turn."""

    id: str | None = None
    message: str | None = None
    attachments: list[str] = []
    unread: list[str] = []
    history: list[JsonObject] | None = None
    answer: str | None = None
    remarks: list[Remark] = []
    cut_off: CutOff | None = None
    incomplete: bool = False
    pending: bool = False
    error: str | None = None
    instructions: str | None = None
    tools: list[JsonObject] | None = None
    tool_calls: list[ToolCall] | None = None
    tool_searches: list[ToolSearch] | None = None
    topics: list[str] | None = None
    context: list[str] | None = None
    unfound: dict[str, Unfound] = {}
    duration_ms: int | None = None

    @classmethod
    def of(cls, turn: Turn) -> Self:
        return cls.model_validate(turn, from_attributes=True)

    @classmethod
    def delivered(cls, turn: Turn) -> Self:
        """As one turn among others of its thread: what the caller got, and no history."""
        return cls.of(turn.as_delivered()).model_copy(update={"history": None})


class Transcript(Record):
    turns: list[TranscriptTurn]
    """Oldest first."""
