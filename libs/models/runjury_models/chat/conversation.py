"""What the other protocols share on their way to and from the chat form of a conversation. No I/O.

Three fields keep what the chat form has no place for, so that it can go back to a provider of that protocol:

- `reasoning_details`: an assistant's signed or encrypted reasoning, as it came.
- `extra_content`: the other fields of a message or a call, under the protocol's name.
- `built_in`: the item or block itself, where a message or a call stands for one of a provider's built-in tools.
"""

from collections.abc import Container, Iterator
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, Location, invalid
from runjury_base.text import as_text

TOKEN_CAPS = ("max_tokens", "max_completion_tokens")
REBUILT = "runjury"
"""In the ids and signatures that the gateway makes up. No provider knows them, so they are not sent on."""


class Conversation:
    """An assistant's reasoning, text and calls join one message, until anything else comes."""

    def __init__(self) -> None:
        self.messages: list[JsonObject] = []
        self._reply: JsonObject | None = None

    def add(self, message: JsonObject) -> None:
        self.end_reply()
        self.messages.append(message)

    def add_plain(self, message: JsonObject) -> bool:
        """Adds a message that is one text of the user or the assistant, and says whether it was. Most are."""
        role = message.get("role")
        if not (len(message) == 2 and role in ("user", "assistant") and isinstance(message.get("content"), str)):
            return False
        if role == "user":
            self.add(message)
        elif self._reply is None:
            self._reply = {**message}
            self.messages.append(self._reply)
        else:
            return False
        return True

    def reply(self) -> JsonObject:
        """The assistant's message that is being built."""
        if self._reply is None:
            self._reply = {"role": "assistant", "content": None}
            self.messages.append(self._reply)
        return self._reply

    def end_reply(self) -> None:
        if self._reply and isinstance(self._reply["content"], list):
            self._reply["content"] = simplest(self._reply["content"])
        self._reply = None

    def add_reasoning(self, detail: JsonObject) -> None:
        """Providers want it back in its place, which is before all else in a message."""
        if self._reply and (self._reply["content"] or "tool_calls" in self._reply):
            self.end_reply()
        self.reply().setdefault("reasoning_details", []).append(detail)

    def add_part(self, part: JsonObject) -> None:
        reply = self.reply()
        if not isinstance(reply["content"], list):
            reply["content"] = parts_of(reply["content"])
        reply["content"].append(part)

    def add_call(self, call: JsonObject) -> None:
        self.reply().setdefault("tool_calls", []).append(call)


def function_call(call_id: object, name: str, arguments: object) -> JsonObject:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": as_text(arguments)}}


def built_in_result(call_id: object, result: object, original: JsonObject) -> JsonObject:
    """`original` is empty if the result was part of the call's own item."""
    is_a_part = isinstance(result, dict) and "type" in result
    content = [result] if is_a_part else as_text(result or "")
    return {"role": "tool", "tool_call_id": call_id, "content": content, "built_in": original}


def simplest(parts: list[JsonObject]) -> str | list[JsonObject]:
    """The text alone, if that is all there is to the parts."""
    if len(parts) == 1 and parts[0].keys() == {"type", "text"} and parts[0]["type"] == "text":
        return str(parts[0]["text"])
    return parts


def others(fields: JsonObject, known: Container[str]) -> JsonObject:
    """The fields that have a value and are not among `known`."""
    return {name: value for name, value in fields.items() if name not in known and value is not None}


def as_extra(protocol: str, fields: JsonObject) -> JsonObject:
    return {"extra_content": {protocol: fields}} if fields else {}


def extra_of(protocol: str, holder: JsonObject) -> JsonObject:
    """What `as_extra` put in a message or a call."""
    extra = holder.get("extra_content")
    fields = extra.get(protocol) if isinstance(extra, dict) else None
    return fields if isinstance(fields, dict) else {}


def objects_at(members: object, location: Location) -> Iterator[tuple[JsonObject, Location]]:
    """Each member of a list with its place. Raises Refused unless all are objects whose `type`, if any, is text."""
    if not isinstance(members, list):
        raise invalid(FieldError.at(location, "must be a list"))
    for position, member in enumerate(members):
        place = (*location, position)
        if not isinstance(member, dict):
            raise invalid(FieldError.at(place, "must be an object"))
        if not isinstance(member.get("type"), str | None):
            raise invalid(FieldError.at([*place, "type"], "must be text"))
        yield member, place


def text_at(holder: JsonObject, name: str, location: Location) -> str:
    """Raises Refused unless the field is text."""
    if not isinstance(text := holder.get(name), str):
        raise invalid(FieldError.at([*location, name], "must be text"))
    return text


def object_at(holder: JsonObject, name: str, location: Location = ()) -> JsonObject:
    """Empty if the field is absent or null. Raises Refused for anything but an object."""
    value: Any = holder.get(name)
    if not isinstance(value, dict | None):
        raise invalid(FieldError.at([*location, name], "must be an object"))
    return value or {}


def parts_of(content: Any) -> list[Any]:
    """A message's content as parts. A text that is empty is none."""
    parts = content if isinstance(content, list) else [content]
    typed = ({"type": "text", "text": part} if isinstance(part, str) else part for part in parts if part)
    return [part for part in typed if not (part.get("type") == "text" and not part.get("text"))]


def nested(holder: object, kind: str) -> JsonObject | None:
    """The inner object of a tool, a choice, a part or a format in the chat form, as in `{type: K, K: {…}}`."""
    inner = holder.get(kind) if isinstance(holder, dict) and holder.get("type") == kind else None
    return inner if isinstance(inner, dict) else None


def put_inside(body: JsonObject, outer: str, name: str, value: object) -> None:
    """Sets `body[outer][name]`, unless the value is None. The object that was there is left unchanged."""
    if value is not None:
        beside = body.get(outer)
        body[outer] = {**(beside if isinstance(beside, dict) else {}), name: value}


def take_out(body: JsonObject, outer: str, name: str) -> Any:
    """Removes and returns `body[outer][name]`. The outer object goes too if no other value is left in it."""
    fields = object_at(body, outer)
    body.pop(outer, None)
    if beside := others(fields, (name,)):
        body[outer] = beside
    return fields.get(name)


def take_token_cap(body: JsonObject) -> object:
    caps = [body.pop(name, None) for name in TOKEN_CAPS]
    return next((cap for cap in caps if cap is not None), None)
