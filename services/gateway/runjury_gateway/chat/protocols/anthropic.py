"""Anthropic's Messages: reading a caller's request, and writing its errors."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, Refused, invalid, invalid_field
from runjury_contracts.turns.chat import ChatRequest, MessagesRequest
from runjury_gateway.chat.protocols.anthropic_writer import MessageWriter
from runjury_gateway.chat.protocols.inbound import UNREAD_HISTORY, Inbound, validated, wrapped
from runjury_gateway.chat.wire import error_stamp
from runjury_models.anthropic.messages import read_messages, read_system
from runjury_models.anthropic.reply import STATUSES
from runjury_models.anthropic.writing import BETA_HEADER, TOOL_CHOICES
from runjury_models.chat.conversation import object_at, objects_at, others, take_out

_ERROR_TYPES = {status: kind for kind, status in STATUSES.items()}
_CHOICES = {theirs: ours for ours, theirs in TOOL_CHOICES.items()}
_UNTHREADED = {"details": {"error_code": "thread_unsupported_request", "unsupported": ["thread"]}}
"""The official client's tool runner asks for a thread by default. Told this, it sends the whole history instead."""
_MIDWAY = "would change the instructions or tools midway, but the model gets them all at the start: set them there"


class Messages(Inbound):
    protocol = "anthropic"
    shape = MessagesRequest
    writer = MessageWriter
    names: ClassVar[Mapping[str, str]] = {
        "messages": "messages",
        "stop": "stop_sequences",
        "user": "metadata.user_id",
        "response_format": "output_config.format",
        "reasoning_effort": "output_config.effort",
    }

    def read(self, document: Any) -> ChatRequest:
        asked = validated(MessagesRequest, document)
        given = others(asked.model_extra or {}, ())
        if "thread" in given:
            raise invalid_field("thread", f"{UNREAD_HISTORY}: send the earlier messages")
        if object_at(given, "resumption").get("type") == "enabled":
            raise invalid_field("resumption", "would divide one answer among replies, which no check reads together")
        if given.get("fallbacks"):
            raise invalid_field("fallbacks", "would have another model answer than the agent's, at another price")
        messages = [*read_system(asked.system), *read_messages(asked.messages, ["messages"])]
        _refuse_changes_midway(asked.messages)
        parameters = _read_parameters(given)
        own = {"model": asked.model, "stream": asked.stream, "runjury": asked.runjury, "messages": messages}
        try:
            return validated(ChatRequest, parameters | own)
        except Refused as refusal:
            raise self.in_own_words(refusal) from None

    def error(self, refusal: Refused, turn_id: str | None = None) -> JsonObject:
        status = refusal.problem.status
        kind = _ERROR_TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
        is_about_a_thread = any(error.field == "thread" for error in refusal.problem.errors)
        error = {"type": kind, "message": refusal.problem.detail, **(_UNTHREADED if is_about_a_thread else {})}
        return {"type": "error", "error": error, **error_stamp(turn_id)}

    def credentials(self, headers: Mapping[str, str]) -> Mapping[str, str]:
        key = headers.get("x-api-key")
        return {"authorization": f"Bearer {key}"} if key and not headers.get("authorization") else headers

    def providers_headers(self, headers: Mapping[str, str]) -> Mapping[str, str]:
        return {BETA_HEADER: betas} if (betas := headers.get(BETA_HEADER)) else {}


def _refuse_changes_midway(messages: Sequence[JsonObject]) -> None:
    """A tool that is added there would also go round the refusal of a provider's own tools."""
    for position, message in enumerate(messages):
        blocks = content if isinstance(content := message.get("content"), list) else ()
        changes = {
            "clear_at": message.get("clear_at") not in (None, "never"),
            "output_config": message.get("output_config"),
            "content": any(block.get("type") in ("tool_addition", "tool_removal") for block in blocks),
        }
        for name, is_a_change in changes.items():
            if is_a_change:
                raise invalid(FieldError.at(["messages", position, name], _MIDWAY))


def _read_parameters(parameters: JsonObject) -> JsonObject:
    choice = object_at(parameters, "tool_choice")
    parameters.pop("tool_choice", None)
    tools = [_read_tool(tool) for tool, _ in objects_at(parameters.pop("tools", []), ["tools"])]
    # Before it left beta, the format had a field of its own.
    wanted = take_out(parameters, "output_config", "format") or parameters.pop("output_format", None)
    read = {
        "stop": parameters.pop("stop_sequences", None) or None,
        "user": take_out(parameters, "metadata", "user_id"),
        "reasoning_effort": take_out(parameters, "output_config", "effort"),
        "response_format": wrapped(wanted, "json_schema", "schema"),
        "tools": tools or None,
        "tool_choice": _read_choice(choice),
        "parallel_tool_calls": False if choice.get("disable_parallel_tool_use") else None,
    }
    return parameters | others(read, ())


def _read_tool(tool: JsonObject) -> Any:
    if tool.get("type") not in (None, "custom"):
        return tool
    flat = {**others(tool, ("input_schema",)), "type": "function", "parameters": tool.get("input_schema")}
    return wrapped(flat, "function", "name", "description", "parameters", "strict")


def _read_choice(choice: JsonObject) -> object:
    if choice.get("type") == "tool":
        return {"type": "function", "function": {"name": choice.get("name")}}
    return _CHOICES.get(str(choice.get("type")), choice or None)
