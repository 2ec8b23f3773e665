"""Tells the form of each message of a conversation, and reads any other vendor's into OpenAI's chat form."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, Refused, invalid
from runjury_contracts.turns.chat import cut_off_by
from runjury_models.anthropic.messages import read_messages
from runjury_models.responses.items import read_items
from runjury_turns.agents.pydantic_ai import is_pydantic_ai_message, read_pydantic_ai_with_places

PlacedMessage = tuple[int, JsonObject]
"""A chat message, and the index of the message or item that it was read from."""

_OTHER_ITEMS = (
    "reasoning",
    "item_reference",
    "compaction",
    "mcp_list_tools",
    "mcp_approval_request",
    "mcp_approval_response",
)


def is_vendors_form(message: object) -> bool:
    """Whether it is a Responses item, a message of Anthropic's or pydantic-ai's, or a model's whole reply."""
    return is_pydantic_ai_message(message) or _reader_of(message) is not None


def as_chat(messages: Sequence[Any]) -> list[PlacedMessage]:
    """Forms may be mixed, and what is in none of them stays as it is. Raises Refused, with the place.

    The other forms hold their tool calls among the messages, so their assistant's messages always get `tool_calls`.
    """
    placed: list[PlacedMessage] = []
    for is_pydantic_ai, group in groupby(enumerate(messages), lambda one: is_pydantic_ai_message(one[1])):
        if is_pydantic_ai:
            placed += _read_history(list(group))
            continue
        for index, message in group:
            if read := _reader_of(message):
                _extend(placed, index, _read_one(index, message, read))
            else:
                placed.append((index, message))
    return placed


def _reader_of(message: object) -> Callable[[JsonObject], list[JsonObject]] | None:
    if not isinstance(message, dict) or "tool_calls" in message:
        return None
    kind = str(message.get("type"))
    if "role" not in message:
        if message.get("object") == "response":
            return _read_response
        if _is_a_completion(message):
            return _read_completion
        is_an_item = kind in _OTHER_ITEMS or kind.endswith(("_call", "_call_output"))
        return _read_item if is_an_item else None
    if "stop_reason" in message or any(map(_is_about_a_tool, _parts_of(message))):
        return _read_anthropic
    return _read_item if kind == "message" else None


def _is_a_completion(message: JsonObject) -> bool:
    choices = message.get("choices")
    return isinstance(choices, list) and any(
        isinstance(one, dict) and isinstance(one.get("message"), dict) for one in choices[:1]
    )


def _parts_of(message: JsonObject) -> Iterator[JsonObject]:
    content = message.get("content")
    return (part for part in (content if isinstance(content, list) else ()) if isinstance(part, dict))


def _is_about_a_tool(part: JsonObject) -> bool:
    return str(part.get("type")).endswith(("tool_use", "tool_result"))


def _read_history(numbered: Sequence[PlacedMessage]) -> list[PlacedMessage]:
    first = numbered[0][0]
    try:
        placed = read_pydantic_ai_with_places([message for _, message in numbered])
    except ValueError as error:
        raise invalid(FieldError.at([first], f"begins a history of pydantic-ai in which {error}")) from None
    return [(first + index, message) for index, message in placed]


def _read_one(index: int, message: JsonObject, read: Callable[[JsonObject], list[JsonObject]]) -> list[JsonObject]:
    try:
        return read(message)
    except Refused as refusal:
        # Each reader's places begin with that of the one message in its list.
        errors = (FieldError.at([index, *error.location[1:]], error.message) for error in refusal.problem.errors)
        raise invalid(*errors) from None


def _extend(placed: list[PlacedMessage], index: int, messages: Sequence[JsonObject]) -> None:
    for message in messages:
        if message.get("role") == "assistant":
            message = {"content": None, **message, "tool_calls": message.get("tool_calls") or []}
            if not any(message.get(field) for field in ("content", "tool_calls", "refusal", "finish_reason")):
                continue
            if _leads_up_to(placed[-1][1] if placed else None, message):
                message["content"] = placed.pop()[1]["content"]
        placed.append((index, message))


def _leads_up_to(before: Any, message: JsonObject) -> bool:
    """Responses gives the text beside a call as an item of its own, which must not be taken for an answer."""
    if not (message["tool_calls"] and message["content"] is None and isinstance(before, dict)):
        return False
    return before.get("role") == "assistant" and not before.get("tool_calls") and bool(before.get("content"))


def _read_item(item: JsonObject) -> list[JsonObject]:
    return read_items([item])


def _read_anthropic(message: JsonObject) -> list[JsonObject]:
    return read_messages([message])


def _read_response(response: JsonObject) -> list[JsonObject]:
    if response.get("error") or response.get("status") == "failed":
        raise invalid(FieldError.at([0], "is a response that failed"))
    messages = read_items(response.get("output"), (0, "output"))
    if response.get("status") in (None, "completed"):
        return messages
    details = response.get("incomplete_details")
    reason = cut_off_by(str(details.get("reason")) if isinstance(details, dict) else None)
    return [*messages, {"role": "assistant", "finish_reason": reason or "interrupted"}]


def _read_completion(completion: JsonObject) -> list[JsonObject]:
    choice = completion["choices"][0]
    return [{**choice["message"], "role": "assistant", "finish_reason": choice.get("finish_reason")}]
