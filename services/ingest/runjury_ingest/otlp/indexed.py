"""Lists that OpenInference and OpenLLMetry flatten into numbered attributes, such as `gen_ai.prompt.0.role`."""

from collections import defaultdict
from typing import Any

from runjury_base.documents import JsonObject
from runjury_ingest.otlp.messages import objects, parsed

_PARTS = ("text", "input_text", "output_text", "image_url", "tool_use", "tool_result")


def members(attributes: JsonObject, prefix: str) -> list[JsonObject]:
    """The numbered members under the prefix, in order, each with the rest of its attributes' names."""
    by_number: dict[int, JsonObject] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, rest = key[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 10:
                by_number[int(number)][rest] = value
    return [by_number[number] for number in sorted(by_number)]


def openllmetry_messages(attributes: JsonObject, prefix: str, max_depth: int) -> list[JsonObject]:
    return [
        {
            **message,
            "content": _content(message.get("content"), max_depth),
            "tool_calls": members(message, "tool_calls."),
        }
        for message in members(attributes, prefix)
    ]


def openinference_messages(attributes: JsonObject, prefix: str) -> list[JsonObject]:
    return [
        {
            "role": message.get("message.role"),
            "content": message.get("message.content", _parts(message)),
            "tool_call_id": message.get("message.tool_call_id"),
            "tool_calls": [
                {"id": call.get("tool_call.id"), **_under(call, "tool_call.function.")}
                for call in members(message, "message.tool_calls.")
            ],
        }
        for message in members(attributes, prefix)
    ]


def _content(content: Any, max_depth: int) -> Any:
    """OpenLLMetry writes a list of parts as JSON text, in the attribute that otherwise holds plain text."""
    parts = parsed(content, max_depth) if str(content).startswith('[{"') else None
    return parts if any(part.get("type") in _PARTS for part in objects(parts)) else content


def _parts(message: JsonObject) -> list[JsonObject]:
    return [_under(part, "message_content.") for part in members(message, "message.contents.")]


def _under(attributes: JsonObject, prefix: str) -> JsonObject:
    return {key.removeprefix(prefix): value for key, value in attributes.items() if key.startswith(prefix)}
