"""What a tool's server replied. Each function raises AttemptFailed for a reply that is no result."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.text import clean_text, read_json
from runjury_models.failures import AttemptFailed, ReplyTooLarge, error_words
from runjury_models.http.reply import HttpReply
from runjury_models.http.sse import EventReader
from runjury_turns.agents.templates import as_text

_NOT_UNDERSTOOD = (-32601, -32022)
"""The codes for an unknown method and an unknown protocol version. They count as HTTP 400, whatever they came with."""


def read_result(text: str, limits: Limits) -> Any:
    """A JSON object or list is kept as one, and anything else as its text."""
    if len(text) > limits.max_text_characters:
        raise ReplyTooLarge(f"the result is past {limits.describe('max_text_characters', 'characters')}")
    with suppress(ValueError):
        if text.lstrip().startswith(("{", "[")):
            return read_json(text, limits.max_depth)
    return clean_text(text)


async def mcp_messages(reply: HttpReply, limits: Limits) -> AsyncGenerator[JsonObject]:
    if not reply.is_event_stream:
        yield _message(await reply.text(), limits)
        return
    reader = EventReader()
    async for chunk in reply.chunks():
        # A stream may open with an event that has an id and no data.
        for event in reader.feed(chunk):
            if event.data.strip():
                yield _message(event.data, limits)
    for event in reader.close():
        yield _message(event.data, limits)


def _message(text: str, limits: Limits) -> JsonObject:
    with suppress(ValueError):
        if isinstance(message := read_json(text, limits.max_depth), dict) and "jsonrpc" in message:
            return message
    raise AttemptFailed("the reply is not an MCP message", text, repeat="if_repeatable")


def mcp_result(response: JsonObject) -> JsonObject:
    if isinstance(result := response.get("result"), dict):
        return result
    error = response.get("error")
    status = 400 if isinstance(error, dict) and error.get("code") in _NOT_UNDERSTOOD else None
    raise AttemptFailed("the MCP server reported an error", error_words(response), status=status)


def mcp_output(result: JsonObject, limits: Limits) -> Any:
    """A tool's content, or its structured result if it has no other."""
    if result.get("resultType") == "input_required":
        raise AttemptFailed("the tool asks for input from a person, which Runjury cannot give")
    content = result.get("content")
    text = "\n".join(map(_block_text, content if isinstance(content, list) else []))
    text = text or as_text(result.get("structuredContent"))
    if result.get("isError"):
        raise AttemptFailed("the tool reported an error", text)
    return read_result(text, limits)


def _block_text(block: Any) -> str:
    """A tool's message to a chat model holds only text, so a picture or a sound is just named."""
    match block:
        case {"text": str(text)} | {"resource": {"text": str(text)}} | {"uri": str(text)}:
            return text
        case {"type": str(kind)}:
            return f"[{kind}]"
    return ""
