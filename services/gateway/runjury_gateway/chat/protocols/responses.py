"""OpenAI's Responses: reading a caller's request."""

from collections.abc import Mapping
from typing import Any, ClassVar

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused, invalid_field
from runjury_contracts.turns.chat import ChatRequest, ResponsesRequest
from runjury_gateway.chat.protocols.inbound import UNREAD_HISTORY, Inbound, validated, wrapped
from runjury_gateway.chat.protocols.responses_writer import ResponseWriter
from runjury_gateway.chat.wire import error_document
from runjury_models.chat.conversation import nested, objects_at, others, take_out
from runjury_models.responses.items import read_items

_KEPT_AT_THE_PROVIDER = {
    "previous_response_id": f"{UNREAD_HISTORY}: send the earlier items in input",
    "conversation": f"{UNREAD_HISTORY}: send the earlier items in input",
    "prompt": "names a prompt that is kept at the provider, which no check can read: send it as instructions",
    "background": "would leave the reply at the provider, where no check can read it",
}


class Responses(Inbound):
    protocol = "responses"
    shape = ResponsesRequest
    writer = ResponseWriter
    names: ClassVar[Mapping[str, str]] = {
        "messages": "input",
        "max_tokens": "max_output_tokens",
        "response_format": "text.format",
        "verbosity": "text.verbosity",
        "reasoning_effort": "reasoning.effort",
    }

    def read(self, document: Any) -> ChatRequest:
        asked = validated(ResponsesRequest, document)
        parameters = others(asked.model_extra or {}, ())
        for name, why in _KEPT_AT_THE_PROVIDER.items():
            if parameters.pop(name, None):
                raise invalid_field(name, why)
        if isinstance(asked.input, str):
            messages = [{"role": "user", "content": asked.input}]
        else:
            messages = read_items(asked.input, ["input"])
        if asked.instructions:
            messages.insert(0, {"role": "system", "content": asked.instructions})
        if not messages:
            raise invalid_field("input", "must not be empty")
        own = {"model": asked.model, "stream": asked.stream, "user": asked.user, "runjury": asked.runjury}
        return validated(ChatRequest, {**_read_parameters(parameters), **own, "messages": messages})

    def error(self, refusal: Refused, turn_id: str | None = None) -> JsonObject:
        return error_document(refusal, turn_id)


def _read_parameters(parameters: JsonObject) -> JsonObject:
    choice = parameters.pop("tool_choice", None)
    tools = [_read_tool(tool) for tool, _ in objects_at(parameters.pop("tools", []), ["tools"])]
    read = {
        # More servers know a cap by this name than by the newer one, and one that does not is asked again.
        "max_tokens": parameters.pop("max_output_tokens", None),
        "reasoning_effort": take_out(parameters, "reasoning", "effort"),
        "verbosity": take_out(parameters, "text", "verbosity"),
        "response_format": _read_format(take_out(parameters, "text", "format")),
        "tools": tools or None,
        "tool_choice": wrapped(wrapped(choice, "function", "name"), "custom", "name"),
    }
    return parameters | others(read, ())


def _read_format(wanted: Any) -> Any:
    return wrapped(wanted, "json_schema", "name", "schema", "description", "strict")


def _read_tool(tool: JsonObject) -> Any:
    if tool.get("type") == "function":
        # Null leaves `strict` to the provider, as this protocol does when it is left out.
        return wrapped({"strict": None, **tool}, "function", "name", "description", "parameters", "strict")
    read = wrapped(tool, "custom", "name", "description", "format")
    if (custom := nested(read, "custom")) and "format" in custom:
        read["custom"] = {**custom, "format": wrapped(custom["format"], "grammar", "definition", "syntax")}
    return read
