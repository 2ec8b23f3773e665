"""What of a request in the chat form may go on to the agent's model, given the protocols of both. No I/O."""

from collections.abc import Iterator
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, Location, Refused, invalid
from runjury_contracts.agents.models import ModelProtocol
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.turns.chat import ChatRequest
from runjury_grading.message_parts import content_of
from runjury_models.adaptations import ENCRYPTED_REASONING
from runjury_models.chat.conversation import TOKEN_CAPS, nested, objects_at, others, parts_of, simplest
from runjury_models.chat.messages import content_text

_COMMON = {*TOKEN_CAPS, "temperature", "top_p", "parallel_tool_calls", "reasoning_effort"}
_CARRIED: dict[ModelProtocol, set[str]] = {
    "chat": {*_COMMON, "stop", "verbosity"},
    "responses": {*_COMMON, "verbosity"},
    "anthropic": {*_COMMON, "stop"},
}
_HINTS = {
    *("store", "metadata", "service_tier", "safety_identifier", "stream_options", "eager_input_streaming"),
    *("cache_control", "prompt_cache_key", "prompt_cache_retention", "prompt_cache_options"),
}
"""They are about storage, caching and transport, and do not change the answer. They are left out."""
_DEFAULTS: dict[str, list[object]] = {
    "n": [1],
    "modalities": [["text"]],
    "include": [[ENCRYPTED_REASONING]],
    "reasoning": [{"summary": "auto"}],
    "response_format": [{"type": "text"}],
    "thinking": [{"type": "disabled"}],
    "resumption": [{"type": "disabled"}],
    "truncation": ["disabled"],
    "allowed_callers": [["direct"]],
}
"""Values that ask for nothing, as an empty one does."""
_PLAIN_ROLES = ("system", "developer", "user", "assistant")

_CALLERS_OWN_TOOLS = ("bash_", "text_editor_", "memory_", "computer_")
"""Anthropic defines these, and the caller runs them like any function."""
_PROVIDERS_WORK = ("mcp_servers", "container", "context_management", "compaction")


def refuse_built_in(asked: ChatRequest, why: str) -> None:
    """For when Runjury must read all that the model is given, says and does. A provider's own tools go round it."""
    parameters = asked.model_extra or {}
    for name in _PROVIDERS_WORK:
        if parameters.get(name):
            raise _refusal([name], f"is refused {why}")
    if "message.output_text.logprobs" in str(parameters.get("include")):
        raise _refusal(["include"], f"asks for logprobs, which are refused {why}")
    for position, tool in enumerate(parameters.get("tools") or ()):
        kind = str(tool.get("type"))
        if kind not in ("function", "custom") and not ("name" in tool and kind.startswith(_CALLERS_OWN_TOOLS)):
            raise _refusal(["tools", position], f"is the built-in tool {kind[:100]!r}, which is refused {why}")
    for message in asked.messages:
        if item := _built_in_of(message) or _providers_part_of(message):
            raise _refusal(["messages"], f"holds a {item!r}, which is refused {why}")


def without_signed_reasoning(asked: ChatRequest) -> ChatRequest:
    """A signature holds reasoning that no check can read. The checks still get its text, and no provider does."""
    return asked.model_copy(update={"messages": list(map(_unsigned, asked.messages))})


def _unsigned(message: JsonObject) -> JsonObject:
    if "reasoning_details" not in message:
        return message
    kept = {name: value for name, value in message.items() if name != "reasoning_details"}
    return {**kept, "reasoning": content_of({"content": message["reasoning_details"]})}


class Translation:
    """Keeps text, images, function tools and structured output, and raises Refused for anything else, by its name."""

    def __init__(self, agent: ResolvedAgent, target: ModelProtocol) -> None:
        self._target = target
        self._takes_parameters = agent.model is not None
        """An endpoint takes messages in the chat form, and no parameters."""
        self._has_tools = bool(agent.agent.tools or (agent.model and agent.model.parameters.get("tools")))

    def of(self, asked: ChatRequest) -> ChatRequest:
        messages = [self._message(message, ("messages", at)) for at, message in enumerate(asked.messages)]
        parameters = dict(self._parameters(asked.model_extra or {})) if self._takes_parameters else {}
        if not (self._has_tools or "tools" in parameters):
            # Responses takes these without tools, and chat does not.
            parameters = others(parameters, ("tool_choice", "parallel_tool_calls"))
        return ChatRequest.model_validate({**parameters, **vars(asked), "messages": messages})

    def _refusal(self, location: Location, what: str = "") -> Refused:
        reader = f"model, whose protocol is {self._target}" if self._takes_parameters else "endpoint"
        subject = f"holds {what}, which cannot" if what else "cannot"
        return _refusal(location, f"{subject} be translated for the agent's {reader}")

    def _parameters(self, given: JsonObject) -> Iterator[tuple[str, Any]]:
        for name, value in given.items():
            if name in _CARRIED[self._target] and value is not None:
                yield name, value
            elif _asks_for_nothing(name, value):
                continue
            elif name == "tools":
                yield name, [self._tool(tool, place) for tool, place in objects_at(value, [name])]
            elif name == "tool_choice" and (isinstance(value, str) or self._function_in(value)):
                yield name, value
            elif name == "response_format":
                yield name, self._format(value)
            else:
                raise self._refusal([name])

    def _function_in(self, holder: object) -> JsonObject | None:
        """Of a tool, a call or a choice. Only Anthropic has no custom tools, which take free text."""
        custom = None if self._target == "anthropic" else nested(holder, "custom")
        function = nested(holder, "function") or custom
        return function if function and isinstance(function.get("name"), str) else None

    def _tool(self, tool: JsonObject, place: Location) -> JsonObject:
        kind = str(tool.get("type"))
        if not (function := self._function_in(tool)):
            raise self._refusal(place, "no name" if kind == "function" else f"a tool of the type {kind[:100]!r}")
        for name, value in others(tool, ("type", kind)).items():
            if not _asks_for_nothing(name, value):
                raise self._refusal([*place, name])
        return {"type": kind, kind: others(function, ())}

    def _format(self, wanted: object) -> JsonObject:
        if (schema := nested(wanted, "json_schema")) is not None:
            # Anthropic's has no name, and is always strict.
            unnamed = {} if "name" in schema else {"name": "answer", "strict": _may_be_strict(schema.get("schema"))}
            return {"type": "json_schema", "json_schema": unnamed | others(schema, ())}
        if wanted == {"type": "json_object"} and self._target != "anthropic":
            return {"type": "json_object"}
        raise self._refusal(["response_format"], "a format that is no JSON schema")

    def _message(self, message: JsonObject, place: Location) -> JsonObject:
        """Reasoning is left out, since only the provider that wrote it can take it back."""
        role = message["role"]
        content = message.get("content")
        if len(message) == 2 and isinstance(content, str) and role in _PLAIN_ROLES:
            return message if role != "developer" else {"role": "system", "content": content}
        if kind := _built_in_of(message):
            raise self._refusal(place, f"a {kind!r}")
        if role == "function" or message.get("function_call") or message.get("audio"):
            raise self._refusal(place, "audio" if message.get("audio") else "the older form of a function's call")
        parts = [self._part(part, place) for part in parts_of(content)]
        if role == "assistant":
            return self._reply(message, content_text(parts), place)
        if role != "tool":
            return {"role": "system" if role == "developer" else role, "content": simplest(parts) or ""}
        if message.get("is_error"):
            pictures = [part for part in parts if part["type"] != "text"]
            parts = [{"type": "text", "text": f"Error: {content_text(parts)}"}, *pictures]
        return {"role": role, "tool_call_id": message.get("tool_call_id"), "content": simplest(parts) or ""}

    def _reply(self, message: JsonObject, text: str, place: Location) -> JsonObject:
        if isinstance(refusal := message.get("refusal"), str):
            text = text or refusal
        calls = [
            self._call(call, at) for call, at in objects_at(message.get("tool_calls") or [], (*place, "tool_calls"))
        ]
        if not calls:
            return {"role": "assistant", "content": text}
        return {"role": "assistant", "content": text or None, "tool_calls": calls}

    def _call(self, call: JsonObject, place: Location) -> JsonObject:
        kind = call.get("type") or "function"
        if not (function := self._function_in({**call, "type": kind})):
            raise self._refusal(place, "a call that is not of a function with a name")
        given = "input" if kind == "custom" else "arguments"
        return {"id": call.get("id"), "type": kind, kind: {"name": function["name"], given: function.get(given) or ""}}

    def _part(self, part: JsonObject, place: Location) -> JsonObject:
        kind = str(part.get("type", "text"))
        if kind in ("text", "refusal"):
            return {"type": "text", "text": content_text([part])}
        picture = part.get("image_url") if kind == "image_url" else None
        if isinstance(picture, str):
            picture = {"url": picture}
        if isinstance(picture, dict) and isinstance(picture.get("url"), str):
            return {"type": kind, kind: picture}
        raise self._refusal((*place, "content"), f"a part of the type {kind[:100]!r}")


def _refusal(location: Location, why: str) -> Refused:
    return invalid(FieldError.at(location, why))


def _asks_for_nothing(name: str, value: object) -> bool:
    is_empty = value is None if name == "seed" else not value
    return is_empty or name in _HINTS or value in _DEFAULTS.get(name, ())


def _built_in_of(message: JsonObject) -> str | None:
    """The type of the provider's own item or block that the message, or one of its calls, stands for."""
    calls = message.get("tool_calls")
    for holder in (message, *(calls if isinstance(calls, list) else ())):
        if isinstance(holder, dict) and isinstance(original := holder.get("built_in"), dict) and original:
            return str(original.get("type"))[:100]
    return None


def _providers_part_of(message: JsonObject) -> str | None:
    """The type of a part of a reply that is no text, such as the encrypted summary of a compaction."""
    parts = parts_of(message.get("content")) if message["role"] == "assistant" else ()
    return next((str(part.get("type"))[:100] for part in parts if part.get("type") not in ("text", "refusal")), None)


def _may_be_strict(schema: object) -> bool:
    """OpenAI refuses a strict schema unless each object in it requires all its properties and allows no other."""
    if isinstance(schema, list):
        return all(map(_may_be_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        properties = schema.get("properties") or {}
        required = schema.get("required") or []
        if not (isinstance(properties, dict) and isinstance(required, list)):
            return False
        if schema.get("additionalProperties") is not False or properties.keys() - set(map(str, required)):
            return False
    return all(map(_may_be_strict, schema.values()))
