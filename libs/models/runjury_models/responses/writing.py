"""Writes a conversation and its parameters, which are in the chat form, as a Responses request. No I/O."""

from collections.abc import Iterator, Sequence
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.text import text_or_empty
from runjury_models.adaptations import ENCRYPTED_REASONING
from runjury_models.chat.conversation import extra_of, nested, others, parts_of, put_inside, take_out, take_token_cap
from runjury_models.responses.items import PROTOCOL


def write_request(messages: Sequence[JsonObject], parameters: JsonObject) -> JsonObject:
    """Unless told otherwise, the provider is to store nothing, and so to hand its reasoning over encrypted."""
    body = {"store": False, **parameters}
    if (cap := take_token_cap(body)) is not None:
        body["max_output_tokens"] = cap
    put_inside(body, "reasoning", "effort", body.pop("reasoning_effort", None))
    put_inside(body, "text", "verbosity", body.pop("verbosity", None))
    put_inside(body, "text", "format", flat(body.pop("response_format", None), "json_schema"))
    if isinstance(body.get("stream_options"), dict):
        take_out(body, "stream_options", "include_usage")
    if isinstance(tools := body.get("tools"), list):
        body["tools"] = [_write_tool(tool) for tool in tools]
    if "tool_choice" in body:
        body["tool_choice"] = flat(flat(body["tool_choice"], "function"), "custom")
    included = body.get("include") or []
    if not body["store"] and isinstance(included, list) and ENCRYPTED_REASONING not in included:
        body["include"] = [*included, ENCRYPTED_REASONING]
    body["input"] = list(_write_items(messages, is_stored=bool(body["store"])))
    return body


def write_call(call: JsonObject) -> JsonObject:
    if custom := nested(call, "custom"):
        return {"type": "custom_tool_call", "call_id": call["id"], "name": custom["name"], "input": custom["input"]}
    function = call["function"]
    arguments = text_or_empty(function.get("arguments")) or "{}"
    return {"type": "function_call", "call_id": call["id"], "name": function["name"], "arguments": arguments}


def flat(value: Any, kind: str) -> Any:
    """Where the chat form has `{type: K, K: {…}}`, this protocol has the inner fields beside `type`."""
    inner = nested(value, kind)
    return value if inner is None else {**others(value, (kind,)), **inner}


def _write_tool(tool: Any) -> Any:
    if nested(tool, "function") is not None:
        # Left out, `strict` is off in chat and on here.
        return {"strict": False, "parameters": None, **flat(tool, "function")}
    if (custom := nested(tool, "custom")) and "format" in custom:
        return {**flat(tool, "custom"), "format": flat(custom["format"], "grammar")}
    return flat(tool, "custom")


def _write_items(messages: Sequence[JsonObject], *, is_stored: bool) -> Iterator[JsonObject]:
    custom_calls: set[str] = set()
    for message in messages:
        role = message["role"]
        if len(message) == 2 and role != "tool" and isinstance(text := message.get("content"), str) and text:
            yield message
        elif role == "assistant":
            custom_calls.update(str(call["id"]) for call in message.get("tool_calls") or () if "custom" in call)
            yield from _write_reply(message, is_stored=is_stored)
        elif "built_in" in message:
            yield from filter(None, [message["built_in"]])
        elif role == "tool":
            call_id = message.get("tool_call_id")
            kind = "custom_tool_call_output" if str(call_id) in custom_calls else "function_call_output"
            output = _write_content(message.get("content"))
            yield {**extra_of(PROTOCOL, message), "type": kind, "call_id": call_id, "output": output}
        else:
            yield {"role": role, "content": _write_content(message.get("content"))}


def _write_reply(message: JsonObject, *, is_stored: bool) -> list[JsonObject]:
    thoughts = [one for one in message.get("reasoning_details") or () if _can_go_back(one, is_stored)]
    # An item that has its id is refused without the reasoning that led to it, which may have been left out.
    left_out = () if thoughts else ("id",)
    items: list[JsonObject] = []
    extra = others(extra_of(PROTOCOL, message), left_out)
    content = message.get("content")
    if isinstance(content, str) and content and not extra:
        items.append({"role": "assistant", "content": content})
    elif parts := [_write_output_part(part) for part in parts_of(content)]:
        items.append({"status": "completed", **extra, "type": "message", "role": "assistant", "content": parts})
    for call in message.get("tool_calls") or ():
        items.append(call.get("built_in") or {**others(extra_of(PROTOCOL, call), left_out), **write_call(call)})
    if "built_in" in message:
        items.append(message["built_in"])
    # Reasoning is refused unless the item that followed it still does. A caller may have put a text in between.
    place = next((place for place, item in enumerate(items) if "id" in item), 0)
    return [*items[:place], *thoughts, *items[place:]] if items else []


def _can_go_back(detail: JsonObject, is_stored: bool) -> bool:
    """An id alone is refused, unless the provider has stored what it stands for."""
    has_substance = is_stored or detail.get("encrypted_content") or detail.get("content")
    return detail.get("type") == "reasoning" and bool(has_substance)


def _write_output_part(part: JsonObject) -> JsonObject:
    return {"annotations": [], **part, "type": "output_text"} if part.get("type") == "text" else part


def _write_content(content: object) -> str | list[JsonObject]:
    return content if isinstance(content, str) else [_write_part(part) for part in parts_of(content)] or ""


def _write_part(part: JsonObject) -> JsonObject:
    if picture := nested(part, "image_url"):
        detail = picture.get("detail") or "auto"
        return {**part, "type": "input_image", "image_url": picture.get("url"), "detail": detail}
    return {**part, "type": "input_text"} if part.get("type") == "text" else part
