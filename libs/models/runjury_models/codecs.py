"""How a call is written, and its reply read, in each protocol. Everything else works on the chat form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from runjury_base.documents import JsonObject
from runjury_contracts.agents.models import Connection, ModelProtocol
from runjury_models.adaptations import FOR_CHAT, FOR_RESPONSES, Adaptation
from runjury_models.chat.completion import CompletionBuilder


def _as_given(connection: Connection, headers: Mapping[str, str]) -> Mapping[str, str]:
    return headers


@dataclass(frozen=True)
class ModelCodec:
    route: str
    write: Callable[[Sequence[JsonObject], JsonObject], JsonObject]
    """A request's body, from messages and parameters in the chat form. What it does not know stays as it is."""
    conversation_field: str
    builder: type[CompletionBuilder]
    adaptations: Sequence[Adaptation] = ()
    headers: Callable[[Connection, Mapping[str, str]], Mapping[str, str]] = _as_given


@cache
def codec_of(protocol: ModelProtocol) -> ModelCodec:
    """A protocol is imported when it is first used."""
    if protocol == "responses":
        from runjury_models.responses import reply, writing

        return ModelCodec("responses", writing.write_request, "input", reply.ResponseBuilder, FOR_RESPONSES)
    if protocol == "anthropic":
        from runjury_models.anthropic.reply import MessageBuilder
        from runjury_models.anthropic.writing import write_headers, write_request

        return ModelCodec("messages", write_request, "messages", MessageBuilder, headers=write_headers)
    return ModelCodec("chat/completions", _write_chat, "messages", CompletionBuilder, FOR_CHAT)


def _write_chat(messages: Sequence[JsonObject], parameters: JsonObject) -> JsonObject:
    return {**parameters, "messages": list(messages)}
