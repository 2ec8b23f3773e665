"""The chat route's request and its list of agents: OpenAI's shapes, with a little of our own."""

from typing import Literal

from pydantic import ConfigDict, Field

from runjury_base.documents import JsonObject, Label, Record, Spec, Value

ROLES = ("system", "developer", "user", "assistant", "tool", "function")
"""The roles that a chat message may have."""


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


class ChatRequest(Spec):
    """Any other parameter is passed to the agent's model."""

    model_config = ConfigDict(extra="allow")

    model: Label
    """An agent, as `support` or `support@3`."""
    messages: list[JsonObject] = Field(min_length=1, fail_fast=True)
    stream: bool | None = None
    user: str | None = Field(None, max_length=1000)
    runjury: TurnOptions = TurnOptions()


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
