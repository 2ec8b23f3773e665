"""Reads what an agent's function returns. A framework's result is known by its attributes, so none is imported."""

import json
from collections import defaultdict, deque
from collections.abc import AsyncIterable, Awaitable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from runjury.json_values import jsonable
from runjury_base.documents import JsonObject
from runjury_base.text import text_or_empty
from runjury_base.usage import Usage
from runjury_contracts.turns.chat import cut_off_by
from runjury_models.chat.messages import content_text
from runjury_models.responses.items import read_items
from runjury_turns.agents.message_forms import as_chat
from runjury_turns.agents.pydantic_ai import read_pydantic_ai

_FORMS = (
    "an agent returns text, a mapping with `answer`, a list of messages, "
    "or the result of the OpenAI Agents SDK, pydantic-ai or LangGraph"
)
_INNER_AGENT = (
    "Another agent worked inside one of the turn's tools, and the framework's result does not hold its calls. "
    "Test that agent by itself, or return a mapping whose `tool_calls` has them all."
)
_PARTS = ("answer", "tool_calls", "tool_searches", "topics", "context", "usage")


def read_answer(returned: Any, message: str) -> JsonObject:
    """The `answer` to `message`, and whichever other parts of the turn are known. Raises ValueError, or Refused."""
    reply = {name: part for name, part in _parts_of(returned, message).items() if part is not None}
    if not (text_or_empty(reply.get("answer")).strip() or reply.get("tool_calls")):
        raise ValueError("it holds neither an answer nor a tool call")
    if "usage" in reply:
        try:
            reply["usage"] = Usage.model_validate(reply["usage"]).model_dump()
        except ValidationError:
            raise ValueError("`usage` must be a mapping with input_tokens, output_tokens or cost") from None
    return reply


def _parts_of(returned: Any, message: str) -> JsonObject:
    if isinstance(returned, str):
        return {"answer": returned}
    if hasattr(returned, "final_output") and hasattr(returned, "raw_responses"):
        return _of_openai_agents(returned)
    if hasattr(returned, "output") and hasattr(returned, "new_messages_json"):
        return _of_pydantic_ai(returned)
    if hasattr(returned, "value") and hasattr(returned, "interrupts"):
        # LangGraph's GraphOutput.
        return _parts_of(returned.value, message)
    if isinstance(returned, list | tuple):
        return _of_messages(jsonable(returned), message)
    fields = returned if isinstance(returned, Mapping) else jsonable(returned)
    if isinstance(fields, Mapping):
        if "answer" in fields or "messages" in fields:
            return _of_mapping(fields, message)
        if _is_a_reply(fields):
            return _of_one_message(jsonable(fields), message)
    raise ValueError(f"it is {_described(returned)}, and {_FORMS}")


def _described(returned: object) -> str:
    if isinstance(returned, Mapping):
        return "a mapping without `answer` or `messages`"
    return "None" if returned is None else f"of the type {type(returned).__name__}"


def _of_openai_agents(result: Any) -> JsonObject:
    turn = read_items(list(_items_of(result)))
    spent = result.context_wrapper.usage
    usage = {"input_tokens": spent.input_tokens, "output_tokens": spent.output_tokens}
    origins = (getattr(made, "tool_origin", None) for made in result.new_items)
    inner_calls = _INNER_AGENT if any(origin and origin.type == "agent_as_tool" for origin in origins) else None
    answer = jsonable(result.final_output)
    return {"answer": answer, "usage": _sum_of([usage]), "inner_calls": inner_calls, **_done_in(turn)}


def _items_of(result: Any) -> Iterator[JsonObject]:
    """What the models said, and their calls' results. The run's history will not do, since a handoff rewrites it."""
    results: dict[object, deque[JsonObject]] = defaultdict(deque)
    for made in result.new_items:
        if made.type in ("tool_call_output_item", "handoff_output_item"):
            item = jsonable(made.to_input_item())
            results[item.get("call_id")].append(item)
    for response in result.raw_responses:
        said = jsonable(response.output)
        yield from said
        yield from (waiting.popleft() for item in said if (waiting := results[item.get("call_id")]))


def _of_pydantic_ai(result: Any) -> JsonObject:
    messages = json.loads(result.new_messages_json())
    turn = [one for one in read_pydantic_ai(messages) if not _is_the_users(one)]
    usage = _sum_of([one.get("usage") for one in messages])
    # An agent that a tool delegates to counts towards the run's usage. That was once a method.
    spent = result.usage if hasattr(result.usage, "tool_calls") else result.usage()
    own_calls = sum(len(one.get("tool_calls") or ()) for one in turn)
    inner_calls = _INNER_AGENT if 0 < own_calls < spent.tool_calls else None
    return {"answer": jsonable(result.output), "usage": usage, "inner_calls": inner_calls, **_done_in(turn)}


def _of_mapping(fields: Mapping[str, Any], message: str) -> JsonObject:
    """The parts under their own names, or a LangGraph state. What is named goes before what its messages show."""
    for name in _PARTS:
        _require_readable(name, fields.get(name))
    named = {name: jsonable(fields[name]) for name in _PARTS if fields.get(name) is not None}
    if fields.get("messages") is None:
        return named
    parts = _of_messages(jsonable(fields["messages"]), message)
    if (structured := fields.get("structured_response")) is not None:
        parts["answer"] = jsonable(structured)
    return parts | named


def _require_readable(name: str, part: object) -> None:
    """Otherwise checks would read Python's description of it, such as `<coroutine object reply at 0x7f…>`."""
    if isinstance(part, Awaitable):
        raise ValueError(f"`{name}` is {_described(part)}; await it")
    if isinstance(part, Iterator | AsyncIterable):
        raise ValueError(f"`{name}` is {_described(part)}; gather its pieces")
    if name == "answer" and jsonable(part) == object.__repr__(part):
        raise ValueError(f"`answer` is {_described(part)}, which is neither text nor data")


def _of_one_message(reply: JsonObject, message: str) -> JsonObject:
    """A reply without calls may be the last of a loop, and says nothing of the calls before it."""
    parts = _of_messages([reply], message)
    return parts if any(one.get("tool_calls") for one in parts.get("tool_calls", ())) else parts | {"tool_calls": None}


def _of_messages(messages: object, message: str) -> JsonObject:
    if not (isinstance(messages, list) and all(isinstance(one, dict) for one in messages)):
        raise ValueError("a list must hold only messages")
    turn = _this_turn([one for _, one in as_chat(messages)], message)
    last = turn[-1] if turn else {}
    # A tool's result may be returned directly.
    is_said = _is_a_reply(last) or _role(last) in ("tool", "function")
    answer = (content_text(last.get("content")) or last.get("refusal")) if is_said else None
    return {"answer": answer, "usage": _usage_of(messages, turn), **_done_in(turn)}


def _done_in(turn: list[JsonObject]) -> JsonObject:
    """The messages stand for their calls. LangChain keeps the provider's reason for stopping among its metadata."""
    if (last := next(filter(_is_a_reply, reversed(turn)), None)) is None:
        return {}
    fields = last | _mapping_at(last, "response_metadata")
    reasons = (
        fields.get("finish_reason"),
        fields.get("stop_reason"),
        _mapping_at(fields, "incomplete_details").get("reason"),
    )
    return {"tool_calls": turn, "cut_off": next(filter(None, (cut_off_by(str(one)) for one in reasons)), None)}


def _mapping_at(holder: JsonObject, name: str) -> JsonObject:
    return found if isinstance(found := holder.get(name), dict) else {}


def _usage_of(messages: list[JsonObject], turn: list[JsonObject]) -> JsonObject | None:
    """The chat form has no place for it, so it is read from as many of the last replies as the turn has."""
    replies = [one for one in messages if _is_a_reply(one)][::-1][: sum(map(_is_a_reply, turn))]
    return _sum_of([_mapping_at(one, "usage_metadata") or _mapping_at(one, "usage") for one in replies])


def _this_turn(messages: list[JsonObject], message: str) -> list[JsonObject]:
    """What follows the user's message. A graph may put words in the user's mouth later, which start no new turn."""
    said = {at: content_text(one.get("content")) for at, one in enumerate(messages) if _is_the_users(one)}
    asking = [at for at in said if said[at] == message] or [at for at in said if message in said[at]]
    start = max(asking or said, default=-1)
    return [one for at, one in enumerate(messages) if at > start and at not in said]


def _role(message: Mapping[str, Any]) -> object:
    return message.get("role") or message.get("type")


def _is_a_reply(message: Mapping[str, Any]) -> bool:
    """An assistant's message, or a provider's whole reply."""
    kind = message.get("kind") or message.get("object")
    return _role(message) in ("assistant", "ai", "AIMessageChunk") or kind in ("response", "chat.completion")


def _is_the_users(message: JsonObject) -> bool:
    return _role(message) in ("user", "human")


def _sum_of(usages: Sequence[JsonObject | None]) -> JsonObject | None:
    """Frameworks count zero where a provider reports nothing."""
    names = {"input_tokens": "prompt_tokens", "output_tokens": "completion_tokens"}
    sums = {name: sum(one.get(name) or one.get(other) or 0 for one in usages if one) for name, other in names.items()}
    return sums if any(sums.values()) else None
