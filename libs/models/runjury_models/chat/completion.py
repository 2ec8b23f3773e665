"""A chat completion, put together from one JSON reply or from the chunks of a stream."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.usage import Usage, cost_of
from runjury_checks.transcripts import ToolCall
from runjury_contracts.agents.models import Connection
from runjury_models.chat.choice import Choice, ChoiceBuilder, RawReply, as_object, objects_in
from runjury_models.failures import AttemptFailed, BrokenReply, error_codes, error_words, is_passing
from runjury_models.http.reply import nested_too_deeply, within_values
from runjury_models.http.sse import EventReader, ServerSentEvent

MOST_CHOICES = 128
"""As many as OpenAI lets `n` ask for."""


@dataclass
class Completion(Choice):
    """The first choice, which is the one that is acted on, and what belongs to the reply as a whole."""

    usage: Usage = field(default_factory=Usage)
    duration_ms: int = 0
    others: list[Choice] = field(default_factory=list)
    """The further choices that `n` asked for."""
    built_in_calls: list[ToolCall] = field(default_factory=list)
    """Those that the provider has made itself, such as a web search."""


@dataclass(slots=True)
class Delta:
    """The clean text that one chunk adds to the first choice, and the chunk itself."""

    text: str
    """Joined, these are a beginning of the completion's `preamble + content`."""
    reasoning: str
    reasoning_field: str = field(default=RawReply.reasoning_field, compare=False)
    document: JsonObject = field(default_factory=dict, compare=False)
    so_far: Callable[[], Completion] | None = field(default=None, compare=False, repr=False)
    """Builds all that the stream has brought when it is called, for a stream that does not reach its end."""


class CompletionBuilder:
    """Reads the chat protocol. A subclass reads another, by overriding `_add`."""

    noun = "a chat completion"

    def __init__(self, limits: Limits) -> None:
        self.has_ended = False
        """A stream's last event has come."""
        self._limits = limits
        self._most_values = limits.most_values
        self._first = ChoiceBuilder(limits.max_depth)
        self._choices = {0: self._first}
        self._tokens: dict[str, int] = {}
        self._usage: JsonObject | None = None
        self._document: JsonObject | None = None

    @property
    def is_complete(self) -> bool:
        """Of a stream."""
        return self.has_ended or bool(self._first.finish_reason)

    def add(self, data: str, *, streamed: bool) -> Delta:
        """Take in a whole reply or one chunk. Raises AttemptFailed if it reports an error or cannot be read."""
        try:
            if len(data) > self._most_values:
                within_values(data, self._limits)
            return self._add(as_object(json.loads(data), "the reply"), streamed)
        except json.JSONDecodeError:
            if streamed:
                raise AttemptFailed("the stream holds an event that is not JSON", repeat="if_repeatable") from None
            raise BrokenReply("the reply is not JSON", data) from None
        except RecursionError:
            raise nested_too_deeply(self._limits) from None
        except ValueError as error:
            raise BrokenReply(f"the reply is not {self.noun} ({error})") from None

    def build(self, connection: Connection | None) -> Completion:
        if any(choice.calls.has_nameless_call for choice in self._choices.values()):
            raise AttemptFailed("the reply holds a tool call with no name")
        return self.so_far(connection)

    def so_far(self, connection: Connection | None = None) -> Completion:
        first, *others = [self._choices[index].build() for index in sorted(self._choices)]
        first.wire.document = self._document
        first.wire.usage = self._usage
        return Completion(**vars(first), usage=_usage(self._tokens, connection), others=others)

    def _add(self, document: JsonObject, streamed: bool) -> Delta:
        if document.get("error") or document.get("object") == "error":
            raise reported_error(document, streamed)
        if isinstance(usage := document.get("usage"), dict):
            self._add_usage(usage)
        if streamed and (content := _only_text_in(document)):
            text, reasoning = self._first.add_text(content)
            return Delta(text, reasoning, self._first.reasoning_field, document, self.so_far)
        text = reasoning = ""
        has_message = False
        for position, choice in enumerate(sorted(objects_in(document, "choices"), key=_index_of)):
            if choice.get("error") or choice.get("finish_reason") == "error":
                raise reported_error(choice, streamed)
            # No two choices of one document are the same one, whatever their indexes say.
            index = max(_index_of(choice), position) if streamed else position
            added_text, added_reasoning = self._choice(index).add(choice, streamed=streamed)
            if index == 0:
                text += added_text
                reasoning += added_reasoning
                has_message = choice.get("message") is not None
        if not streamed:
            if not has_message:
                raise BrokenReply("the reply is not a chat completion (it has no message)", error_words(document))
            self._document = document
        return Delta(text, reasoning, self._first.reasoning_field, document, self.so_far)

    def _choice(self, index: int) -> ChoiceBuilder:
        if index not in self._choices:
            if len(self._choices) == MOST_CHOICES:
                raise AttemptFailed(f"the reply holds more than {MOST_CHOICES} choices")
            self._choices[index] = ChoiceBuilder(self._limits.max_depth)
        return self._choices[index]

    def _add_usage(self, usage: JsonObject) -> None:
        self._usage = usage
        for name in ("prompt_tokens", "completion_tokens", "total_tokens"):
            if type(tokens := usage.get(name)) is int and 0 <= tokens < 2**31:
                self._tokens[name] = tokens


def _only_text_in(chunk: JsonObject) -> str | None:
    """The text, if the chunk adds nothing else to the first choice and has no other. Nearly every chunk is such."""
    choices = chunk.get("choices")
    if not (isinstance(choices, list) and len(choices) == 1 and isinstance(choice := choices[0], dict)):
        return None
    if choice.get("index") or choice.get("finish_reason") or choice.get("error"):
        return None
    delta = choice.get("delta")
    content = delta.get("content") if isinstance(delta, dict) and len(delta) == 1 else None
    return content if isinstance(content, str) else None


def _index_of(choice: JsonObject) -> int:
    index = choice.get("index")
    return index if isinstance(index, int) else 0


def reported_error(document: JsonObject, streamed: bool) -> AttemptFailed:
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
        codes=error_codes(document),
    )


def _usage(tokens: dict[str, int], connection: Connection | None) -> Usage:
    read = tokens.get("prompt_tokens")
    written = tokens.get("completion_tokens")
    if read is not None and written is not None:
        # xAI and Gemini bill reasoning as output, and count it in the total alone.
        written = max(written, tokens.get("total_tokens", 0) - read)
        if connection and connection.input_price is not None and connection.output_price is not None:
            cost = cost_of(read, written, connection.input_price, connection.output_price)
            return Usage(input_tokens=read, output_tokens=written, cost=cost)
    return Usage(input_tokens=read, output_tokens=written)


class CompletionStream:
    """Reads a streamed completion as its bytes arrive. One that errs or stops early raises AttemptFailed."""

    def __init__(self, builder: CompletionBuilder) -> None:
        self._events = EventReader()
        self._builder = builder

    @property
    def done(self) -> bool:
        return self._builder.has_ended

    def feed(self, chunk: bytes) -> list[Delta]:
        """The text that this chunk completes."""
        return [delta for event in self._events.feed(chunk) if (delta := self._read(event))]

    def flush(self) -> list[Delta]:
        """At the end: the text of a last event that the server did not close."""
        return [delta for event in self._events.close() if (delta := self._read(event))]

    def close(self, connection: Connection) -> Completion:
        self.flush()
        if not self._builder.is_complete:
            raise AttemptFailed("the stream ended before the answer was complete", repeat="if_repeatable")
        return self._builder.build(connection)

    def _read(self, event: ServerSentEvent) -> Delta | None:
        data = event.data.strip()
        if data == "[DONE]":
            self._builder.has_ended = True
        if self._builder.has_ended or event.name == "ping":
            return None
        if event.name == "error":
            if data.startswith("{"):
                self._builder.add(data, streamed=True)
            raise AttemptFailed("the model reported an error", data, repeat="if_repeatable")
        return self._builder.add(data, streamed=True) if data else None
