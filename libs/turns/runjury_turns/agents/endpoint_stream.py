"""An endpoint's event stream, read to its end: a model's replies in any protocol, pieces of text, or JSON."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any, Final, NamedTuple

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.text import clean_text, read_json
from runjury_checks.transcripts import CutOff
from runjury_contracts.turns.chat import cut_off_by
from runjury_models.anthropic.reply import MessageBuilder
from runjury_models.chat.completion import Completion, CompletionBuilder
from runjury_models.failures import AttemptFailed, error_words
from runjury_models.http.reply import HttpReply
from runjury_models.http.sse import EventReader, ServerSentEvent
from runjury_models.responses.reply import ResponseBuilder
from runjury_turns.agents.endpoint_messages import AgentMessages

BROKE_OFF: Final = "the stream ended before the answer was complete"
_DONE: Final = "[DONE]"
_ENDINGS: Final = ("done", "end", "finish", "complete", "completed", "run_finished")
_ERRORS: Final = ("error", "run_error", "failed", "abort", "aborted", "cancelled")
_TEXT_KEYS: Final = ("delta", "token", "text", "content", "chunk")
_REASON_KEYS: Final = ("finish_reason", "finishReason", "done_reason", "stop_reason")
_NOT_THE_ANSWER: Final = ("tool", "reason", "think", "status", "progress", "user", "human", "system")


class StreamEvent(NamedTuple):
    name: str
    data: str
    value: Any
    """The data as JSON, if it is an object, a list or a string."""

    @property
    def is_structured(self) -> bool:
        """A piece of text may happen to be `[1]`."""
        members = self.value if isinstance(self.value, list) else [self.value]
        return any(isinstance(member, dict) for member in members)

    @property
    def fields(self) -> JsonObject:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def type(self) -> str:
        return str(self.fields.get("type") or self.fields.get("event") or "")

    def is_one_of(self, kinds: Sequence[str]) -> bool:
        return self.name.lower() in kinds or self.type.lower() in kinds

    @property
    def is_an_ending(self) -> bool:
        # LangGraph stops with the last of these to ask for an approval.
        says_so = self.is_one_of(_ENDINGS) or self.fields.get("done") is True or "__interrupt__" in self.fields
        return self.data.strip() == _DONE or (says_so and not self.is_about("tool"))

    def is_about(self, *words: str) -> bool:
        kind = f"{self.name} {self.type} {self.fields.get('role', '')}".lower()
        return any(word in kind for word in words)

    @property
    def text_key(self) -> str | None:
        return next((key for key in _TEXT_KEYS if isinstance(text := self.fields.get(key), str) and text), None)


Piece = tuple[StreamEvent, str]


@dataclass(frozen=True)
class EndpointStream:
    events: Sequence[StreamEvent]
    relayed: AgentMessages | None
    """What it holds in a model's protocol."""
    has_last_reply: bool
    """It relays a model's reply that calls no tool, so no other need follow."""

    @property
    def documents(self) -> list[Any]:
        return [event.value for event in self.events if event.is_structured]

    @property
    def has_ending(self) -> bool:
        return bool(self._endings)

    @property
    def has_own_ending(self) -> bool:
        """A relayed `[DONE]` may be the model's, which ends only one round of a tool loop."""
        return any(not self.relayed or event.data.strip() != _DONE for event in self._endings)

    @property
    def cut_off(self) -> CutOff | None:
        reasons = (event.fields.get(key) for event in self._endings for key in _REASON_KEYS)
        return next(filter(None, (cut_off_by(reason) for reason in reasons if isinstance(reason, str))), None)

    @cached_property
    def _endings(self) -> list[StreamEvent]:
        """One that more of the answer follows has ended only a step."""
        said = {id(event) for event, _ in _pieces_in(self.events) if not event.is_an_ending}
        last = takewhile(lambda event: not (id(event) in said or _protocol_of(event)), reversed(self.events))
        return [event for event in last if event.is_an_ending]

    def found_by(self, search: Callable[[Any], Any]) -> Any:
        """The texts that a path finds in the service's own events, joined, or else the last value.

        Raises ValueError for a mix.
        """
        own = (event for event in self.events if event.is_structured and not _protocol_of(event))
        found = [(event, search(event.value)) for event in own]
        found = [(event, value) for event, value in found if value is not None and value is not False and value != ""]
        pieces = [(event, value) for event, value in found if isinstance(value, str)]
        if found and not pieces:
            return found[-1][1]
        if len(pieces) < len(found):
            raise ValueError("it finds text in some events and other values in others")
        return _joined(pieces)

    def plain_text(self) -> str:
        """The answer of a stream for which no path was written. Raises AttemptFailed if there is doubt."""
        pieces = list(_pieces_in(self.events))
        if _ends_in_the_whole(pieces):
            return pieces[-1][1]
        kinds = dict.fromkeys(_kind_of(event) for event, _ in pieces)
        if len(kinds) > 1:
            reason = "events of several kinds hold text, so the answer path must pick those of the answer"
            raise AttemptFailed(reason, ", ".join(kinds))
        return _joined(pieces)


async def read_stream(reply: HttpReply, limits: Limits) -> EndpointStream:
    """Raises AttemptFailed for one that reports an error or breaks off."""
    reader = EventReader()
    received = [event async for chunk in reply.chunks() for event in reader.feed(chunk)]
    unclosed = reader.close()
    stream = stream_of([*received, *unclosed], limits)
    # Without a length or chunks, HTTP itself cannot tell a lost connection from the end.
    if not (stream.has_ending or stream.has_last_reply) and (unclosed or not reply.has_framing):
        raise AttemptFailed(BROKE_OFF)
    return stream


def stream_of(received: Sequence[ServerSentEvent], limits: Limits) -> EndpointStream:
    """Raises AttemptFailed for one that reports an error, or in which a model's reply does not end."""
    events = [_parsed(event, limits.max_depth) for event in received if event.name != "ping"]
    for event in events:
        if _reports_an_error(event):
            raise AttemptFailed(
                "the stream reported an error", error_words(event.fields) if event.fields else event.data
            )
    replies = list(_model_replies(events, limits))
    if not replies:
        return EndpointStream(events, None, has_last_reply=False)
    return EndpointStream(events, _as_messages(replies), has_last_reply=not replies[-1].tool_calls)


def _reports_an_error(event: StreamEvent) -> bool:
    """An event about a tool's call may hold that call's error, after which the agent goes on."""
    holds_one = bool(event.fields.get("error")) or event.fields.get("status") in _ERRORS
    return event.is_one_of(_ERRORS) or (holds_one and not event.is_about("tool") and "name" not in event.fields)


def _parsed(event: ServerSentEvent, max_depth: int) -> StreamEvent:
    value = None
    if event.data.lstrip().startswith(("{", "[", '"')):
        with suppress(ValueError):
            value = read_json(event.data, max_depth)
    return StreamEvent(event.name, clean_text(event.data), value)


def _protocol_of(event: StreamEvent) -> type[CompletionBuilder] | None:
    if isinstance(choices := event.fields.get("choices"), list) and all(isinstance(one, dict) for one in choices):
        return CompletionBuilder
    if event.type.startswith("response."):
        return ResponseBuilder
    # A service's own events may have the last two names, and then seldom these fields.
    held = {"message_start": "message", "message_delta": "delta"}.get(event.type)
    if event.type.startswith("content_block_") or (held and isinstance(event.fields.get(held), dict)):
        return MessageBuilder
    return None


def _model_replies(events: Sequence[StreamEvent], limits: Limits) -> Iterator[Completion]:
    """An agent that calls tools relays several replies, one after another."""
    builder: CompletionBuilder | None = None
    for event in events:
        if protocol := _protocol_of(event):
            if builder and _begins_another_reply(event, builder):
                yield _whole(builder)
                builder = None
            builder = builder or protocol(limits)
            builder.add(event.data, streamed=True)
        elif builder and event.data.strip() == _DONE:
            builder.has_ended = True
        elif builder and event.value is None and event.data.lstrip().startswith("{"):
            raise AttemptFailed("the stream holds an event that is not JSON")
    if builder:
        yield _whole(builder)


def _begins_another_reply(event: StreamEvent, builder: CompletionBuilder) -> bool:
    if builder.has_ended or event.type in ("message_start", "response.created"):
        return True
    # A chat reply's last chunks, after its finish reason, have only its usage.
    deltas = [choice.get("delta") for choice in event.fields.get("choices", ())]
    says_more = any(isinstance(delta, dict) and (delta.get("content") or delta.get("tool_calls")) for delta in deltas)
    return says_more and builder.is_complete


def _whole(builder: CompletionBuilder) -> Completion:
    if not builder.is_complete:
        raise AttemptFailed(BROKE_OFF)
    return builder.build(None)


def _as_messages(replies: Sequence[Completion]) -> AgentMessages:
    return AgentMessages(
        texts=[reply.text for reply in replies if reply.text.strip()],
        calls=[call for reply in replies for call in (*reply.built_in_calls, *reply.tool_calls)],
        cut_off=replies[-1].cut_off,
        ends_in_a_call=bool(replies[-1].tool_calls),
    )


def _pieces_in(events: Sequence[StreamEvent]) -> Iterator[Piece]:
    """Where some text has no event's name, named text is about something else, such as progress."""
    events = [event for event in events if not event.is_about(*_NOT_THE_ANSWER)]
    texts = [event for event in events if not (event.is_structured or event.is_an_ending) and event.data]
    names = {"", "message"} & {event.name for event in texts} or {event.name for event in texts}
    is_quoted = all(isinstance(event.value, str) for event in texts if event.name in names)
    for event in events:
        if event.fields:
            if key := event.text_key:
                yield event, event.fields[key]
        elif event.name in names and event.data and not event.is_an_ending:
            yield event, event.value if is_quoted and isinstance(event.value, str) else event.data


def _kind_of(event: StreamEvent) -> str:
    return " ".join(filter(None, [event.name or "message", event.type, event.text_key and f"under {event.text_key}"]))


def _joined(pieces: Sequence[Piece]) -> str:
    """Some streams give all the text so far in each event, and others repeat the whole in their last."""
    texts = [text for _, text in pieces]
    if texts and (_is_a_state(pieces[-1][0]) or _grows(pieces) or _ends_in_the_whole(pieces)):
        return texts[-1]
    return "".join(texts)


def _is_a_state(event: StreamEvent) -> bool:
    """A graph's earlier states may hold a draft, or the answer of the turn before."""
    return event.name == "values" or isinstance(event.fields.get("messages"), list)


def _grows(pieces: Sequence[Piece]) -> bool:
    """Tokens may repeat or begin with each other, as do `ha` and `ha`, or `1` and `100`."""
    (_, first), (event, last) = pieces[0], pieces[-1]
    if last in (event.fields.get("delta"), event.fields.get("token")) or (first == last and len(last.split()) < 2):
        return False
    return all(later.startswith(text) for (_, text), (_, later) in pairwise(pieces))


def _ends_in_the_whole(pieces: Sequence[Piece]) -> bool:
    if len(pieces) < 2:
        return False
    *earlier, (last, whole) = pieces
    is_apart = _shape_of(last) != _shape_of(earlier[-1][0]) or last.is_an_ending
    return is_apart and whole.strip() == "".join(text for _, text in earlier).strip()


def _shape_of(event: StreamEvent) -> object:
    return event.name, event.type, set(event.fields)
