"""Reads Anthropic's messages as messages in the chat form. No I/O."""

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, Location, invalid
from runjury_models.chat.conversation import (
    REBUILT,
    Conversation,
    as_extra,
    built_in_result,
    function_call,
    objects_at,
    others,
    simplest,
    text_at,
)

PROTOCOL = "anthropic"
THINKING = ("thinking", "redacted_thinking")
_ROLES = ("user", "assistant", "system")


def read_messages(messages: object, location: Location = ()) -> list[JsonObject]:
    """Raises Refused, naming the place under `location`. A call of a server tool becomes a call like any other."""
    conversation = Conversation()
    for message, place in objects_at(messages, location):
        if conversation.add_plain(message):
            conversation.end_reply()
            continue
        role = message.get("role")
        if role not in _ROLES:
            raise invalid(FieldError.at([*place, "role"], f"must be one of {', '.join(_ROLES)}"))
        content = message.get("content")
        if role == "assistant":
            _read_reply(conversation, message, place)
        elif isinstance(content, str):
            conversation.add({"role": role, "content": content})
        else:
            _read_said(conversation, role, content, (*place, "content"))
    return conversation.messages


def read_system(system: object, location: Location = ("system",)) -> list[JsonObject]:
    """A request's `system`, as one message or none. Raises Refused."""
    return [{"role": "system", "content": simplest(_read_parts(system, location))}] if system else []


def read_call(block: JsonObject, place: Location) -> JsonObject:
    return function_call(block.get("id"), text_at(block, "name", place), block.get("input") or {})


def _read_said(conversation: Conversation, role: str, content: object, location: Location) -> None:
    """The results of tools come first, each as a message of its own."""
    parts = []
    for block, place in objects_at(content, location):
        if block.get("type") == "tool_result":
            conversation.add(_read_result(block, place))
        else:
            parts.append(_read_part(block, place))
    if parts or not content:
        conversation.add({"role": role, "content": simplest(parts)})


def _read_result(block: JsonObject, place: Location) -> JsonObject:
    content = simplest(_read_parts(block.get("content") or "", (*place, "content")))
    result = {"role": "tool", "tool_call_id": block.get("tool_use_id"), "content": content}
    if block.get("is_error"):
        result["is_error"] = True
    return result | as_extra(PROTOCOL, others(block, ("type", "tool_use_id", "content", "is_error")))


def _read_reply(conversation: Conversation, message: JsonObject, location: Location) -> None:
    conversation.reply()
    content = message.get("content")
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    for block, place in objects_at(blocks, (*location, "content")):
        kind = block.get("type") or ""
        if kind in THINKING:
            if block.get("signature") != REBUILT:
                conversation.add_reasoning(block)
        elif kind == "tool_use":
            extra = as_extra(PROTOCOL, others(block, ("type", "id", "name", "input")))
            conversation.add_call(read_call(block, place) | extra)
        elif kind.endswith("_tool_use"):
            conversation.add_call({**read_call(block, place), "built_in": block})
        elif kind.endswith("_tool_result"):
            conversation.add(built_in_result(block.get("tool_use_id"), block.get("content"), block))
        else:
            conversation.add_part(_read_part(block, place))
    # Only a reply that was stored whole has it.
    if reason := message.get("stop_reason"):
        conversation.reply()["finish_reason"] = reason
    conversation.end_reply()


def _read_parts(content: object, location: Location) -> list[JsonObject]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [_read_part(block, place) for block, place in objects_at(content, location)]


def _read_part(block: JsonObject, place: Location) -> JsonObject:
    kind = block.get("type")
    if kind == "text":
        return {**others(block, ("parsed_output",)), "text": text_at(block, "text", place)}
    if kind == "image" and (url := _address_of(block.get("source"), (*place, "source"))):
        return {**others(block, ("source",)), "type": "image_url", "image_url": {"url": url}}
    return block


def _address_of(source: object, place: Location) -> str | None:
    if not isinstance(source, dict):
        return None
    if source.get("type") == "base64":
        return f"data:{text_at(source, 'media_type', place)};base64,{text_at(source, 'data', place)}"
    return text_at(source, "url", place) if source.get("type") == "url" else None
