"""The parts of a message in OpenAI's form, as providers and frameworks really write them."""

from collections.abc import Sequence
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.text import clean_json, clean_text, read_json
from runjury_grading.texts import INSTRUCTING

_TEXT_FIELDS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}


def content_text(content: object) -> str:
    """The text of content that is a string or a list of parts. Raises ValueError for any other shape."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise ValueError("content is neither text nor a list of parts")
    return "".join(_part_text(part) for part in content)


def thinking_text(content: object) -> str:
    """The reasoning that some providers put among the parts of the content."""
    parts = content if isinstance(content, list) else []
    return "".join(content_text(part.get("thinking")) for part in parts if isinstance(part, dict))


def is_instruction(message: JsonObject) -> bool:
    return message.get("role") in INSTRUCTING


def with_prompt(prompt: str | None, messages: Sequence[JsonObject]) -> list[JsonObject]:
    """The prompt and any instructions among the messages, as one system message at the start.

    Some models refuse a second one, and others read only the last, which would let a caller replace the prompt.
    """
    if not prompt:
        return list(messages)
    contents = [prompt, *(one["content"] for one in messages if is_instruction(one) and one.get("content"))]
    others = [message for message in messages if not is_instruction(message)]
    parts = [part for content in contents for part in (content if isinstance(content, list) else [content])]
    # A part that is more than its text, such as a mark for a provider's cache, has to stay a part.
    if any(isinstance(part, dict) and part.keys() - {"type", "text"} for part in parts):
        parts = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
        return [{"role": "system", "content": parts}, *others]
    return [{"role": "system", "content": "\n\n".join(map(_part_text, parts))}, *others]


def function_of(call: dict[str, Any]) -> Any:
    """A call's name and arguments. A custom tool takes free text, under other names."""
    if isinstance(custom := call.get("custom"), dict):
        return {"name": custom.get("name"), "arguments": custom.get("input")}
    return call.get("function")


def read_arguments(arguments: object, max_depth: int) -> Any:
    """A tool call's arguments, parsed and cleaned. Text that is not JSON is kept, so that a check can fail it."""
    if not isinstance(arguments, str):
        return {} if arguments is None else clean_json(arguments, max_depth)
    try:
        return read_json(arguments, max_depth) if arguments.strip() else {}
    except ValueError:
        return clean_text(arguments)


def _part_text(part: object) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, dict):
        field = _TEXT_FIELDS.get(str(part.get("type")))
        if not field and "type" in part:
            return ""
        if isinstance(text := part.get(field or "text"), str):
            return text
    raise ValueError("a part of the content has no text")
