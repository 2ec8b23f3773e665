"""The guarded routes' requests, the list of agents, and finish reasons."""

from functools import cache, lru_cache
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, WithJsonSchema

from runjury_base.documents import JsonObject, Label, Record, Spec, Value
from runjury_checks.transcripts import CutOff

ROLES = ("system", "developer", "user", "assistant", "tool", "function")
"""The roles that a chat message may have."""
_TEXT_OR_OBJECTS: JsonObject = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]}
"""The protocol's reader validates such a field, since it can name the place of a fault and a union cannot."""


class TurnOptions(Spec):
    values: dict[str, Value | None] = {}
    """For the agent's prompt variables."""
    thread: Label | None = None
    """The conversation that the turn belongs to. By default, each turn is its own."""
    release: Label | None = None
    model: Label | None = None
    """For an agent that names none."""
    key: Label | None = None
    """For an admin's try: the id of the key that pays for it."""
    answer_tools: list[Label] | None = None
    """The tools whose call is the final answer. By default, one that `tool_choice` forces or that has a usual name."""


@cache
def _no_options() -> TurnOptions:
    """Shared, since pydantic would deep-copy a default for each request."""
    return TurnOptions()


def _show_default(schema: JsonObject) -> None:
    schema["default"] = _no_options().model_dump()


class ChatRequest(Spec):
    """Any other parameter is passed to the agent's model."""

    model_config = ConfigDict(extra="allow")

    model: Label
    """An agent, as `support` or `support@3`."""
    messages: list[JsonObject] = Field(min_length=1, fail_fast=True)
    stream: bool | None = None
    user: str | None = Field(None, max_length=1000)
    runjury: TurnOptions = Field(default_factory=_no_options, json_schema_extra=_show_default)


class ResponsesRequest(Spec):
    """A request in OpenAI's Responses protocol. Any other parameter is passed on, translated or refused by name."""

    model_config = ConfigDict(extra="allow")

    model: Label
    """An agent, as `support` or `support@3`."""
    input: Annotated[Any, WithJsonSchema(_TEXT_OR_OBJECTS)]
    """The user's message, or all items of the conversation."""
    instructions: str | None = None
    stream: bool | None = None
    user: str | None = Field(None, max_length=1000)
    runjury: TurnOptions = Field(default_factory=_no_options, json_schema_extra=_show_default)


class MessagesRequest(Spec):
    """A request in Anthropic's Messages protocol. Any other parameter is passed on, translated or refused by name."""

    model_config = ConfigDict(extra="allow")

    model: Label
    """An agent, as `support` or `support@3`."""
    messages: list[JsonObject] = Field(min_length=1, fail_fast=True)
    system: Annotated[Any, WithJsonSchema(_TEXT_OR_OBJECTS)] = ""
    stream: bool | None = None
    runjury: TurnOptions = Field(default_factory=_no_options, json_schema_extra=_show_default)


class ChatModel(Record):
    id: str
    """The agent's identifier."""
    object: Literal["model"] = "model"
    created: int
    """When its newest version was made, in seconds since 1970."""
    owned_by: str
    """The organization."""


class ChatModels(Record):
    object: Literal["list"] = "list"
    data: list[ChatModel]


_PROVIDERS_FAULTS = "interrupted abort cancelled insufficient_system_resource network_error server_timeout"
_SPELLINGS: dict[CutOff, str] = {
    "length": "length max_tokens max_output_tokens model_length token_limit model_context_window_exceeded",
    "content_filter": (
        "content_filter content_filtered guardrail_intervened refusal sensitive error_toxic "
        "safety image_safety recitation blocklist prohibited_content spii"
    ),
    "interrupted": f"{_PROVIDERS_FAULTS} time_limit repetition pause_turn compaction schema_enforcement_failed",
}
_CUT_OFF = {spelling: cut_off for cut_off, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def cut_off_by(finish_reason: str | None) -> CutOff | None:
    return _CUT_OFF.get(_word(finish_reason))


def is_providers_fault(finish_reason: str | None) -> bool:
    """Whether the server gave the reply up, through nothing that the model wrote."""
    return _word(finish_reason) in _PROVIDERS_FAULTS.split()


@lru_cache(maxsize=64)
def _word(finish_reason: str | None) -> str:
    """Gemini adds a cause after a colon, as in `content_filter: RECITATION`."""
    return (finish_reason or "").partition(":")[0].strip().lower()
