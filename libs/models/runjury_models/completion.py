"""A chat completion, put together from one JSON reply or from the chunks of a stream."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from runjury_contracts.base import JsonObject
from runjury_contracts.limits import Limits
from runjury_contracts.models import Connection
from runjury_contracts.text import clean_text
from runjury_contracts.turns import ToolCall, Usage
from runjury_models.failures import AttemptFailed, error_words, is_passing
from runjury_models.fragments import CallFragments, TextFragments
from runjury_models.messages import content_text, function_of, thinking_text
from runjury_models.sizes import nested_too_deeply, within_values


@dataclass
class Wire:
    """What it takes to pass a reply on as the provider wrote it."""

    document: JsonObject | None = None
    """The whole reply, unless it was streamed."""
    tool_calls: list[JsonObject] = field(default_factory=list)
    usage: JsonObject | None = None
    reasoning_field: str = "reasoning_content"
    reasoning_apart: bool = False
    """The reasoning came in that field, and not among the parts of the content."""


@dataclass(frozen=True)
class Completion:
    text: str
    reasoning: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    finish_reason: str | None = None
    usage: Usage = field(default_factory=Usage)
    duration_ms: int = 0
    wire: Wire = field(default_factory=Wire, compare=False)


@dataclass(frozen=True)
class Delta:
    """The clean text that one chunk adds, and the chunk itself."""

    text: str
    reasoning: str
    reasoning_field: str = field(default=Wire.reasoning_field, compare=False)
    document: JsonObject = field(default_factory=dict, compare=False)


class CompletionBuilder:
    """Reads the first choice only."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.finish_reason: str | None = None
        self._text = TextFragments()
        self._reasoning = TextFragments()
        self._calls = CallFragments()
        self._tokens: dict[str, int] = {}
        self._wire = Wire()

    def add(self, data: str, *, streamed: bool) -> Delta:
        """Take in a whole reply or one chunk. Raises AttemptFailed if it reports an error or cannot be read."""
        try:
            return self._add(_object(json.loads(within_values(data, self._limits)), "the reply"), streamed)
        except json.JSONDecodeError:
            if streamed:
                raise AttemptFailed("the stream holds an event that is not JSON", repeat="if_repeatable") from None
            raise AttemptFailed("the reply is not JSON", data) from None
        except RecursionError:
            raise nested_too_deeply(self._limits) from None
        except ValueError as error:
            raise AttemptFailed(f"the reply is not a chat completion ({error})") from None

    def build(self, connection: Connection) -> Completion:
        return Completion(
            text=self._text.whole(),
            reasoning=self._reasoning.whole(),
            tool_calls=self._calls.whole(self._limits.max_depth),
            finish_reason=self.finish_reason,
            usage=_usage(self._tokens.get("prompt_tokens"), self._tokens.get("completion_tokens"), connection),
            wire=replace(self._wire, tool_calls=self._calls.as_written()),
        )

    def _add(self, document: JsonObject, streamed: bool) -> Delta:
        if document.get("error") or document.get("object") == "error":
            raise _reported(document, streamed)
        self._add_usage(document.get("usage"))
        choice = next((choice for choice in _objects(document, "choices") if not choice.get("index")), {})
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise _reported(choice, streamed)
        if not streamed and choice.get("message") is None:
            raise AttemptFailed("the reply is not a chat completion (it has no message)", error_words(document))
        if isinstance(reason := choice.get("finish_reason"), str) and reason:
            self.finish_reason = clean_text(reason[:100])
        message = _object(choice.get("delta" if streamed else "message") or {}, "the message")
        for call in _objects(message, "tool_calls"):
            self._calls.add(call, _object(function_of(call) or {}, "a tool call's function"), streamed=streamed)
        if isinstance(older_form := message.get("function_call"), dict):
            self._calls.add({"index": 0}, older_form, streamed=streamed)
        if not streamed:
            self._wire.document = document
        content = message.get("content")
        if message.get("reasoning"):
            self._wire.reasoning_field = "reasoning"
        spoken = _object(message.get("audio") or {}, "the audio").get("transcript")
        reasoning = message.get("reasoning_content") or message.get("reasoning")
        if reasoning and isinstance(reasoning, str):
            self._wire.reasoning_apart = True
        return Delta(
            self._text.add(content_text(content) or content_text(message.get("refusal") or spoken)),
            self._reasoning.add(reasoning if isinstance(reasoning, str) else thinking_text(content)),
            self._wire.reasoning_field,
            document,
        )

    def _add_usage(self, usage: object) -> None:
        if not isinstance(usage, dict):
            return
        self._wire.usage = usage
        for name in ("prompt_tokens", "completion_tokens"):
            if type(tokens := usage.get(name)) is int and 0 <= tokens < 2**31:
                self._tokens[name] = tokens


def _object(value: Any, what: str) -> JsonObject:
    if not isinstance(value, dict):
        raise ValueError(f"{what} is not an object")
    return value


def _objects(parent: JsonObject, name: str) -> list[JsonObject]:
    members = parent.get(name) or []
    if not isinstance(members, list):
        raise ValueError(f"{name} is not a list")
    return [_object(member, f"one of the {name}") for member in members]


def _reported(document: JsonObject, streamed: bool) -> AttemptFailed:
    """An error that came with HTTP 200. Many providers put the status that it deserved inside."""
    error = document["error"] if isinstance(document.get("error"), dict) else document
    codes = (error.get("status_code"), error.get("code"))
    status = next((code for code in codes if isinstance(code, int) and 400 <= code < 600), None)
    passing = is_passing(status) if status else streamed
    return AttemptFailed(
        "the model reported an error",
        error_words(document),
        status=status,
        repeat="if_repeatable" if passing else "never",
    )


def _usage(input_tokens: int | None, output_tokens: int | None, connection: Connection) -> Usage:
    input_price, output_price = connection.input_price, connection.output_price
    if input_tokens is None or output_tokens is None or input_price is None or output_price is None:
        return Usage(input_tokens=input_tokens, output_tokens=output_tokens)
    cost = (input_tokens * input_price + output_tokens * output_price) / 1_000_000
    return Usage(input_tokens=input_tokens, output_tokens=output_tokens, cost=cost)
