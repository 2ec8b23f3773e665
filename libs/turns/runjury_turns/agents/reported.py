"""The tool calls and remarks that an endpoint, a publisher or a recording reports, in OpenAI's or LangChain's shape."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.text import text_or_empty
from runjury_base.thoughts import split_thinking
from runjury_checks.transcripts import Remark, ToolCall
from runjury_grading.masks import Masks
from runjury_models.chat.messages import content_text, function_of, read_arguments

_ROLES = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "AIMessageChunk": "assistant",
    "tool": "tool",
    "system": "system",
    "developer": "system",
}
_ARGUMENTS = ("arguments", "args", "input")


def this_turns_calls(
    search: Callable[[Any], Any], reply: Any, earlier: Sequence[ToolCall], max_depth: int, masks: Masks | None = None
) -> list[ToolCall]:
    """The calls that `search` finds in a reply that may hold the whole thread. Raises ValueError for another shape.

    Ids repeat within real threads, so an id alone never marks a call as an earlier one. The `earlier` ones
    have been through the `masks`, if there are any.
    """
    members = _members(search(_trimmed(reply, keep_this_turn=True)))
    calls = read_calls(members, max_depth)
    if any(map(role_of, members)) or not _starts_with(calls, earlier, masks):
        return calls
    # Calls that came from after the last user message are this turn's, however much they look like earlier ones.
    from_messages = _members(search(_trimmed(reply, keep_this_turn=False))) != members
    return calls if from_messages else calls[len(earlier) :]


def this_turns_texts(search: Callable[[Any], Any], reply: Any) -> list[str]:
    """What the assistant said in the messages that `this_turns_calls` reads. It may end with the answer."""
    members = _members(search(_trimmed(reply, keep_this_turn=True)))
    texts = []
    for message in (unwrapped(member) for member in members if role_of(member) == "assistant"):
        with suppress(ValueError):
            texts.append(content_text(message.get("content")))
    return [text for text in texts if text]


def this_turns_part(reply: Any) -> Any:
    """The reply without the messages of earlier turns."""
    return _trimmed(reply, keep_this_turn=True)


def looks_like_a_call(value: Any) -> bool:
    return _is_call(value) and any(key in _function(value) for key in _ARGUMENTS)


def _starts_with(calls: Sequence[ToolCall], earlier: Sequence[ToolCall], masks: Masks | None) -> bool:
    def identity(call: ToolCall) -> tuple[object, ...]:
        return call.id, call.name, masks.comparable(call.arguments) if masks else call.arguments

    pairs = zip(earlier, calls, strict=False)
    return 0 < len(earlier) <= len(calls) and all(old.id and identity(old) == identity(new) for old, new in pairs)


def _trimmed(value: Any, *, keep_this_turn: bool) -> Any:
    """Cut every message list after its last user message. What a message or a call holds is data, and stays whole."""
    if isinstance(value, dict):
        return {
            key: member if key in ("arguments", "args") else _trimmed(member, keep_this_turn=keep_this_turn)
            for key, member in value.items()
        }
    if not isinstance(value, list):
        return value
    roles = [role_of(member) for member in value]
    if "user" in roles:
        return value[len(roles) - roles[::-1].index("user") :] if keep_this_turn else []
    return [
        member if role or _is_call(member) else _trimmed(member, keep_this_turn=keep_this_turn)
        for member, role in zip(value, roles, strict=True)
    ]


def _members(found: Any) -> list[Any]:
    """A flat list, also from a projection such as `messages[*].tool_calls`, which gives a list for each message."""
    if isinstance(found, list):
        return [member for part in found for member in _members(part)]
    return [] if found is None else [found]


def read_calls(members: list[Any], max_depth: int) -> list[ToolCall]:
    calls: list[ToolCall] = []
    unanswered: dict[str | None, deque[int]] = {}
    for member in members:
        role = role_of(member)
        if role == "tool":
            message = unwrapped(member)
            if positions := unanswered.get(text_or_empty(message.get("tool_call_id")) or None):
                position = positions.popleft()
                calls[position] = _answered(calls[position], message)
            continue
        made: dict[str | None, deque[int]] = defaultdict(deque)
        for reported in _calls_in(unwrapped(member)) if role else [member]:
            calls.append(_read_call(reported, max_depth))
            made[calls[-1].id].append(len(calls) - 1)
        unanswered.update(made)
    return calls


def _calls_in(message: JsonObject) -> list[Any]:
    return _members([message.get("tool_calls"), message.get("invalid_tool_calls")])


def _read_call(reported: Any, max_depth: int) -> ToolCall:
    if not _is_call(reported):
        raise ValueError("it finds something that is neither a tool call with a name nor a message")
    function = _function(reported)
    return ToolCall(
        id=text_or_empty(reported.get("id")) or None,
        name=function["name"],
        arguments=read_arguments(next((function[key] for key in _ARGUMENTS if key in function), None), max_depth),
        result=reported.get("result", reported.get("output")),
        error=text_or_empty(reported.get("error") or None) or None,
        offset_ms=_milliseconds(reported.get("offset_ms")),
        duration_ms=_milliseconds(reported.get("duration_ms")),
    )


def _milliseconds(reported: object) -> int | None:
    """A call may have any other field, so what is no time is passed over and not refused."""
    if isinstance(reported, bool) or not isinstance(reported, int | float):
        return None
    return round(reported) if 0 <= reported < 2**31 else None


def _answered(call: ToolCall, message: JsonObject) -> ToolCall:
    content = message.get("content")
    if message.get("status") == "error" or message.get("is_error") is True:
        return call.model_copy(update={"error": text_or_empty(content) or "The tool failed"})
    return call.model_copy(update={"result": content})


def _is_call(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(name := _function(value).get("name"), str) and bool(name)


def _function(call: JsonObject) -> JsonObject:
    function = function_of(call)
    return function if isinstance(function, dict) else call


def role_of(value: Any) -> str | None:
    """The role of a message, or None for anything that is not one."""
    if not isinstance(value, dict):
        return None
    message = unwrapped(value)
    if "content" not in message and "tool_calls" not in message:
        return None
    return _ROLES.get(str(message.get("role") or message.get("type")))


def unwrapped(value: JsonObject) -> JsonObject:
    """LangChain's `dumpd` keeps a message's fields under `kwargs`, and its `messages_to_dict` under `data`."""
    inner = value.get("kwargs" if "lc" in value else "data")
    return {"type": value.get("type"), **inner} if isinstance(inner, dict) and "content" not in value else value


def from_outside(
    answer: str | None, asides: Iterable[str] = (), others: Iterable[Remark] = ()
) -> tuple[str | None, list[Remark]]:
    """A leading `<think>` block of any text becomes reasoning. An aside that only repeats the answer is left out."""
    remarks = []
    for remark in [*(Remark(kind="aside", text=text) for text in asides if text != answer), *others]:
        if remark.tool is not None:
            remarks.append(remark)
            continue
        thought, text = split_thinking(remark.text)
        remarks += _reasoning(thought)
        if text:
            remarks.append(remark.model_copy(update={"text": text}))
    if answer:
        thought, answer = split_thinking(answer)
        remarks += _reasoning(thought)
    return answer, remarks


def _reasoning(thought: str) -> list[Remark]:
    return [Remark(kind="reasoning", text=thought)] if thought.strip() else []
