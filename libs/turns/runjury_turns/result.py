"""The fields of a turn that come from asking its agent."""

from typing import TypedDict

from runjury_base.documents import JsonObject, Record, Value
from runjury_contracts.turns.turns import CutOff, ModelCall, Remark, ToolCall, ToolSearch, Unfound, Usage


class AgentResult(TypedDict, total=False):
    values: dict[str, Value]
    instructions: str | None
    tools: list[JsonObject]
    answer: str
    remarks: list[Remark]
    cut_off: CutOff | None
    error: str
    outage: bool
    tool_calls: list[ToolCall]
    tool_searches: list[ToolSearch]
    topics: list[str]
    context: list[str]
    unfound: dict[str, Unfound]
    model_calls: list[ModelCall]
    usage: Usage
    duration_ms: int


class Served(Record):
    """The rounds of a turn in which Runjury answered the model's calls."""

    messages: list[JsonObject] = []
    tool_calls: list[ToolCall] = []
    tool_searches: list[ToolSearch] = []
