"""The parts of a message in OpenAI's form, as providers and frameworks really write them."""

from typing import Any

from runjury_contracts.text import clean_json, clean_text, read_json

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
