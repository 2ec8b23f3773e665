"""A turn: one user message and all that follows, up to the final answer."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Self

from runjury_contracts.base import JsonObject, Record, Value

Origin = Literal["live", "published", "run", "try"]


class ToolCall(Record):
    id: str | None = None
    name: str
    arguments: Any = {}
    """Parsed JSON, or the text as the model wrote it when that is not JSON."""
    result: Any = None
    error: str | None = None


class ToolSearch(Record):
    query: str | None = None
    tools: list[str] = []
    preselection: bool = False


class Usage(Record):
    """A figure that the provider did not report, or that has no price, is null rather than zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    @classmethod
    def total(cls, usages: Iterable[Self]) -> Self:
        sums: dict[str, float] = {}
        for usage in usages:
            for name, figure in vars(usage).items():
                if figure is not None:
                    sums[name] = sums.get(name, 0) + figure
        return cls.model_validate(sums)


class ModelCall(Record):
    """One request to a model, and its reply."""

    model: str
    parameters: JsonObject = {}
    earlier_messages: int = 0
    """How many messages came before `messages`: the instructions and the history, which are not stored again."""
    messages: list[JsonObject] = []
    reply: JsonObject | None = None
    finish_reason: str | None = None
    usage: Usage = Usage()
    duration_ms: int = 0


class Turn(Record):
    id: str
    time: datetime
    origin: Origin
    draft: bool = False
    agent: str
    agent_version: int
    release: str | None = None
    key: str
    """The id of the key that the turn is charged to."""
    thread: str
    user: str | None = None
    values: dict[str, Value] = {}
    instructions: str | None = None
    message: str
    answer: str | None = None
    """Null when the turn erred. Empty when the agent's whole reply was to call a tool."""
    error: str | None = None
    tool_calls: list[ToolCall] | None = None
    """Null when the agent does not report them, which is not the same as having made none. Likewise below."""
    tool_searches: list[ToolSearch] | None = None
    topics: list[str] | None = None
    context: list[str] | None = None
    model_calls: list[ModelCall] = []
    attempts: int = 1
    duration_ms: int | None = None
    usage: Usage = Usage()
    blocked_by: list[str] = []
    truncated: bool = False
    """The turn outgrew a limit. It was checked whole, and what is recorded was cut."""
