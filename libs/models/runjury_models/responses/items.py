"""Reads the items of a Responses request or reply as messages in the chat form. No I/O."""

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

PROTOCOL = "responses"
CALLS = ("function_call", "custom_tool_call")
_ROLES = ("user", "assistant", "system", "developer")
_RESULT_FIELDS = ("output", "outputs", "result", "results")
_NOT_ARGUMENTS = {"type", "id", "call_id", "status", "name", "error", "encrypted_content", *_RESULT_FIELDS}


def read_items(items: object, location: Location = ()) -> list[JsonObject]:
    """Raises Refused, naming the place under `location`. A call of a built-in tool becomes a call like any other."""
    conversation = Conversation()
    for item, place in objects_at(items, location):
        if conversation.add_plain(item):
            continue
        kind = item.get("type") or ("message" if "role" in item else "item_reference")
        if kind == "message":
            _read_message(conversation, item, place)
        elif kind in CALLS:
            conversation.add_call(read_call(item, place))
        elif kind.removesuffix("_output") in CALLS:
            conversation.add(_read_result(item, place))
        elif kind == "reasoning":
            if not _is_rebuilt(item):
                conversation.add_reasoning(item)
        elif kind == "item_reference":
            raise invalid(FieldError.at(place, "refers to an item that only the provider has: send the item itself"))
        else:
            _read_built_in(conversation, item, kind)
    conversation.end_reply()
    return conversation.messages


def read_call(item: JsonObject, place: Location) -> JsonObject:
    name = text_at(item, "name", place)
    call_id = item.get("call_id")
    if item["type"] == "function_call":
        call = function_call(call_id, name, item.get("arguments") or "")
    else:
        call = {"id": call_id, "type": "custom", "custom": {"name": name, "input": text_at(item, "input", place)}}
    return call | _extra(item, "name", "call_id", "arguments", "input", "parsed_arguments")


def built_in_call(item: JsonObject) -> JsonObject:
    """A `web_search_call` is a call of `web_search`. Its arguments are whatever the item says of its work."""
    name = str(item.get("name") or item["type"].removesuffix("_call"))
    arguments = item.get("arguments") or others(item, _NOT_ARGUMENTS)
    return function_call(item.get("call_id") or item.get("id"), name, arguments)


def result_in(item: JsonObject) -> object:
    return next((item[name] for name in _RESULT_FIELDS if item.get(name)), None)


def _read_message(conversation: Conversation, item: JsonObject, place: Location) -> None:
    role = item.get("role")
    if role not in _ROLES:
        raise invalid(FieldError.at([*place, "role"], f"must be one of {', '.join(_ROLES)}"))
    parts = _read_parts(item.get("content"), (*place, "content"))
    if role != "assistant":
        conversation.add({"role": role, "content": simplest(parts)})
        return
    if conversation.reply()["content"] and "tool_calls" not in conversation.reply():
        conversation.end_reply()
    reply = conversation.reply()
    reply |= _extra(item, "role", "content")
    if item.get("status") == "incomplete":
        reply["finish_reason"] = "interrupted"
    for part in parts:
        conversation.add_part(part)


def _read_result(item: JsonObject, place: Location) -> JsonObject:
    content = simplest(_read_parts(item.get("output"), (*place, "output")))
    return {"role": "tool", "tool_call_id": item.get("call_id"), "content": content} | _extra(item, "call_id", "output")


def _read_built_in(conversation: Conversation, item: JsonObject, kind: str) -> None:
    if kind.endswith("_call"):
        call = built_in_call(item)
        conversation.add_call({**call, "built_in": item})
        # The provider ran it. Otherwise the caller did, and an item of its own has the result.
        if not item.get("call_id"):
            failure = {"is_error": True} if item.get("error") else {}
            conversation.add(built_in_result(call["id"], item.get("error") or result_in(item), {}) | failure)
    elif kind.endswith("_call_output"):
        conversation.add(built_in_result(item.get("call_id") or item.get("id"), result_in(item), item))
    else:
        conversation.reply()["built_in"] = item
        conversation.end_reply()


def _read_parts(content: object, location: Location) -> list[JsonObject]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [_read_part(part, place) for part, place in objects_at(content, location)]


def _read_part(part: JsonObject, place: Location) -> JsonObject:
    kind = part.get("type")
    if kind in ("input_text", "output_text", "text"):
        beside = {name: value for name, value in others(part, ("logprobs", "parsed")).items() if value != []}
        return {**beside, "type": "text", "text": text_at(part, "text", place)}
    if kind == "input_image" and isinstance(url := part.get("image_url"), str):
        detail = {"detail": part["detail"]} if part.get("detail") else {}
        return {**others(part, ("detail",)), "type": "image_url", "image_url": {"url": url, **detail}}
    return part


def _extra(item: JsonObject, *known: str) -> JsonObject:
    if _is_rebuilt(item):
        return {}
    return as_extra(PROTOCOL, others(item, ("type", *known)))


def _is_rebuilt(item: JsonObject) -> bool:
    return f"_{REBUILT}_" in str(item.get("id"))
