"""Reads what a call of the guard route brings, and refuses what no check would get to read. No I/O."""

from dataclasses import dataclass

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, invalid, invalid_field
from runjury_models.chat.choice import ChoiceBuilder
from runjury_models.chat.completion import Completion
from runjury_turns.guard.plan import GuardPlan

_READ_PARTS = ("text", "output_text", "refusal", "thinking")
STREAMS_HEADER = "Runjury-Streams"
_NOT_HELD = (
    "is missing or is not 'held'. By default LiteLLM sends a stream to its caller before a live check has read it. "
    "Give the proxy the post_call pipeline and this header, as docs/reference/litellm.md shows"
)


@dataclass(frozen=True)
class Proxied:
    """What a call from LiteLLM has beside its messages."""

    tools: list[JsonObject] | None
    holds_streams: bool
    """On its operator's word. No call says whether its request is a stream, or how much of that has been sent."""

    def refuse_unguardable(self, plan: GuardPlan) -> None:
        """Once the model has been asked, it is too late for these."""
        if plan.guards_output and not self.holds_streams:
            raise invalid_field(STREAMS_HEADER, _NOT_HELD)
        for position, tool in enumerate(self.tools or ()):
            # LiteLLM passes on a custom tool's call without sending it here. An MCP call is made before the reply.
            if plan.guards_calls and ("custom" in tool or tool.get("type") == "mcp"):
                why = f"is a custom or MCP tool, whose calls LiteLLM keeps from the live check {plan.guards_calls!r}"
                raise invalid(FieldError.at(["tools", position], why))


def read_reply(message: JsonObject, position: int, limits: Limits) -> Completion:
    """As a model's reply is read. Raises Refused for one that holds something which no check would read."""
    builder = ChoiceBuilder(limits.max_depth)
    try:
        _require_readable(message)
        builder.add({"message": message}, streamed=False)
        if builder.calls.has_nameless_call:
            raise ValueError("a tool call has no name")
    except ValueError as error:
        raise invalid(FieldError.at(["messages", position], f"is no reply that can be checked: {error}")) from None
    return Completion(**vars(builder.build()))


def _require_readable(message: JsonObject) -> None:
    if message.get("role") != "assistant":
        raise ValueError("for the output, the last message must be the assistant's")
    parts = content if isinstance(content := message.get("content"), list) else []
    if any(isinstance(part, dict) and part.get("type", "text") not in _READ_PARTS for part in parts):
        raise ValueError("a part of its content is not text. Give calls as tool_calls")
