"""Writes a conversation and its parameters, which are in the chat form, as a Messages request. No I/O."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.ids import digest
from runjury_contracts.agents.models import Connection
from runjury_models.anthropic.messages import PROTOCOL, THINKING
from runjury_models.chat.conversation import extra_of, nested, others, parts_of, put_inside, simplest, take_token_cap
from runjury_models.chat.messages import function_of, is_instruction

VERSION = "2023-06-01"
BETA_HEADER = "anthropic-beta"
DEFAULT_TOKEN_CAP = 8192
"""The protocol requires a cap."""
TOOL_CHOICES = {"auto": "auto", "none": "none", "required": "any"}
_ACCEPTED_ID = re.compile(r"[A-Za-z0-9_-]+")
_BASE64_URL = re.compile(r"data:([^;,]+)(?:;[^;,]+)*?;base64,")


def write_headers(connection: Connection, headers: Mapping[str, str]) -> Mapping[str, str]:
    """A model's own headers may name another version, and betas besides a caller's."""
    own = {name.lower(): value for name, value in connection.headers.items()}
    written = {"anthropic-version": own.get("anthropic-version", VERSION), **headers}
    if BETA_HEADER in own and BETA_HEADER in headers:
        written[BETA_HEADER] = f"{own[BETA_HEADER]},{headers[BETA_HEADER]}"
    return written


def write_request(messages: Sequence[JsonObject], parameters: JsonObject) -> JsonObject:
    body = others(parameters, ("stream_options",))
    cap = take_token_cap(body)
    body["max_tokens"] = DEFAULT_TOKEN_CAP if cap is None else cap
    if stop := body.pop("stop", None):
        body["stop_sequences"] = [stop] if isinstance(stop, str) else stop
    put_inside(body, "metadata", "user_id", body.pop("user", None))
    put_inside(body, "output_config", "effort", body.pop("reasoning_effort", None))
    put_inside(body, "output_config", "format", _write_format(body.pop("response_format", None)))
    if isinstance(tools := body.get("tools"), list):
        body["tools"] = [_write_tool(tool) for tool in tools]
    choice = _write_choice(body.pop("tool_choice", None), body.pop("parallel_tool_calls", None))
    if choice and tools:
        body["tool_choice"] = choice
    if system := [block for message in messages if is_instruction(message) for block in _write_parts(message)]:
        body["system"] = simplest(system)
    body["messages"] = _write_messages([message for message in messages if not is_instruction(message)])
    return body


def write_call(call: JsonObject) -> JsonObject:
    """Arguments that are no JSON object have no place in this protocol, and become an empty one."""
    return {"type": "tool_use", "id": call["id"], "name": function_of(call)["name"], "input": input_of(call) or {}}


def input_of(call: JsonObject) -> JsonObject | None:
    """A call's arguments, if they are a JSON object."""
    arguments = function_of(call).get("arguments") or {}
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    return arguments if isinstance(arguments, dict) else None


def _write_format(wanted: Any) -> Any:
    if (schema := nested(wanted, "json_schema")) is not None:
        return {"type": "json_schema", "schema": schema.get("schema")}
    return None if wanted == {"type": "text"} else wanted


def _write_tool(tool: Any) -> Any:
    if (function := nested(tool, "function")) is None:
        return tool
    schema = function.get("parameters") or {"type": "object"}
    strict = {"strict": True} if function.get("strict") else {}
    fields = others(function, ("parameters", "strict"))
    return {**others(tool, ("type", "function")), **fields, "input_schema": schema, **strict}


def _write_choice(choice: Any, in_parallel: object) -> Any:
    if function := nested(choice, "function"):
        choice = {"type": "tool", "name": function.get("name")}
    elif isinstance(choice, str):
        choice = {"type": TOOL_CHOICES.get(choice, choice)}
    if in_parallel is False and isinstance(choice, dict | None) and choice != {"type": "none"}:
        return {"type": "auto", **(choice or {}), "disable_parallel_tool_use": True}
    return choice


def _write_messages(messages: Sequence[JsonObject]) -> list[JsonObject]:
    """Messages in a row that have one role become one, since the results of all of a reply's calls must."""
    written: list[JsonObject] = []
    for message in messages:
        last_role = written[-1]["role"] if written else None
        if message["role"] != last_role and _is_one_text(message):
            written.append({**message})
            continue
        role, blocks = _write_message(message)
        if role != last_role and blocks:
            written.append({"role": role, "content": simplest(blocks)})
        elif blocks and isinstance(written[-1]["content"], str):
            written[-1]["content"] = [*parts_of(written[-1]["content"]), *blocks]
        elif blocks:
            written[-1]["content"] += blocks
    return written


def _is_one_text(message: JsonObject) -> bool:
    text = message.get("content")
    return len(message) == 2 and message["role"] != "tool" and isinstance(text, str) and bool(text.strip())


def _write_message(message: JsonObject) -> tuple[str, list[JsonObject]]:
    if message["role"] == "assistant":
        return "assistant", _write_reply(message)
    if "built_in" in message:
        return "assistant", [message["built_in"]]
    if message["role"] != "tool":
        return "user", _write_parts(message)
    result = {**extra_of(PROTOCOL, message), "type": "tool_result", "tool_use_id": _id_of(message.get("tool_call_id"))}
    if parts := _write_parts(message):
        result["content"] = simplest(parts)
    if message.get("is_error"):
        result["is_error"] = True
    return "user", [result]


def _write_reply(message: JsonObject) -> list[JsonObject]:
    blocks = _write_parts(message)
    for call in message.get("tool_calls") or ():
        blocks.append(
            call.get("built_in") or {**extra_of(PROTOCOL, call), **write_call(call), "id": _id_of(call["id"])}
        )
    thoughts = [detail for detail in message.get("reasoning_details") or () if detail.get("type") in THINKING]
    return [*thoughts, *blocks]


def _write_parts(message: JsonObject) -> list[JsonObject]:
    """Anthropic refuses a text that is blank, such as the line break that some models write before a call."""
    content = message.get("content")
    return [] if isinstance(content, str) and content.isspace() else list(map(_write_part, parts_of(content)))


def _write_part(part: JsonObject) -> JsonObject:
    if (picture := nested(part, "image_url")) is None:
        return part
    url = str(picture.get("url"))
    source = {"type": "url", "url": url}
    if encoded := _BASE64_URL.match(url):
        source = {"type": "base64", "media_type": encoded[1], "data": url[encoded.end() :]}
    return {**others(part, ("image_url",)), "type": "image", "source": source}


def _id_of(call_id: object) -> str:
    """Other providers' ids may have characters that Anthropic refuses."""
    return call_id if isinstance(call_id, str) and _ACCEPTED_ID.fullmatch(call_id) else digest(str(call_id))[:24]
