"""What an endpoint's reply says: where the agent's paths lead, or else in the messages that it holds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Final, TypeVar, cast

import jmespath
from pydantic import ValidationError

from runjury_base.text import clean_json, read_json, text_or_empty
from runjury_checks.transcripts import ToolCall, ToolSearch, Unfound
from runjury_contracts.agents.agents import Endpoint
from runjury_grading.masks import Masks
from runjury_models.chat.messages import content_text
from runjury_models.failures import AttemptFailed
from runjury_turns.agents.empty_paths import unread_topics, why_unfound
from runjury_turns.agents.endpoint_messages import AgentMessages, answers_messages, messages_in, vendors_messages
from runjury_turns.agents.reported import from_outside, this_turns_calls, this_turns_part, this_turns_texts
from runjury_turns.request import AgentResult

if TYPE_CHECKING:
    from runjury_turns.agents.endpoint_stream import EndpointStream


Found = TypeVar("Found")
Search = Callable[[Any], Any]

OPTIONAL_PARTS: Final = ("tool_calls", "tool_searches", "topics", "context")
_CONTENT_PARTS = ("text", "output_text", "refusal", "thinking", "reasoning", "tool_use", "tool_call")
_DEFAULT_ANSWER: Final = "answer"
_EVENTS_QUOTED = 20
_BETWEEN_ROUNDS: Final = (
    "the stream ended before the answer was complete: no reply follows the last tool call. "
    "If a turn may end so, send an event named `done` after it"
)
_ONLY_THE_LAST_REPLY = Unfound(
    reason="The endpoint's reply shows no tool call, and may hold only the last of the model's replies. "
    "If it holds all of them, set tool_calls: '`[]`' on the endpoint.",
    elsewhere=False,
)


def read_reply(
    text: str,
    endpoint: Endpoint,
    earlier_calls: Sequence[ToolCall],
    max_depth: int,
    masks: Masks | None = None,
    message: str | None = None,
) -> AgentResult:
    """Raises AttemptFailed, naming the path that found something it cannot use. `message` is what was asked."""
    try:
        document = read_json(text, max_depth)
    except ValueError as error:
        raise AttemptFailed(f"the reply cannot be read as JSON ({error})", text) from None
    return _read(_JsonReply(document, text, endpoint, message, max_depth), earlier_calls, masks)


def read_streamed_reply(
    stream: "EndpointStream",
    endpoint: Endpoint,
    earlier_calls: Sequence[ToolCall],
    max_depth: int,
    masks: Masks | None = None,
    message: str | None = None,
) -> AgentResult:
    """As `read_reply`."""
    text = "\n".join(event.data for event in stream.events[:_EVENTS_QUOTED])
    result = _read(_EventsReply(stream.documents, text, endpoint, message, max_depth, stream), earlier_calls, masks)
    if cut_off := stream.cut_off:
        result["cut_off"] = cut_off
    return result


@dataclass(frozen=True)
class _JsonReply:
    document: Any
    text: str
    """What an error quotes of it."""
    endpoint: Endpoint
    message: str | None
    max_depth: int

    @property
    def needs_no_path(self) -> bool:
        """Whether its messages may give the answer. A path that somebody wrote has to find it."""
        return self.endpoint.answer == _DEFAULT_ANSWER

    @property
    def may_end_in_a_call(self) -> bool:
        return True

    def search(self, path: str, document: Any) -> Any:
        return _search(path, self.max_depth, document)

    def follow(self, field: str, read: Callable[[Search], Found]) -> Found:
        path = getattr(self.endpoint, field)
        try:
            return read(partial(self.search, path))
        except ValueError as error:
            raise AttemptFailed(f"the {field} path `{path[:200]}` cannot be read", str(error)) from None

    def find_answer(self) -> Any:
        return self.follow("answer", lambda search: search(self.document))

    def find_messages(self, *, any_form: bool) -> AgentMessages | None:
        """Those that no path leads to. Raises ValueError."""
        return messages_in(self.document, self.message, self.max_depth, any_form=any_form)


@dataclass(frozen=True)
class _EventsReply(_JsonReply):
    """Its document is the list of its events' JSON, and a path is followed in each."""

    stream: "EndpointStream"

    @property
    def needs_no_path(self) -> bool:
        """A path into a model's own events only says where their text is."""
        if super().needs_no_path:
            return True
        return self.stream.relayed is not None and bool(self.follow("answer", lambda search: search(self.document)))

    @property
    def may_end_in_a_call(self) -> bool:
        """A service that fails between two rounds of a tool loop may well close its stream cleanly."""
        return self.stream.has_own_ending

    def search(self, path: str, document: Any) -> Any:
        gathered: list[Any] | None = None
        for event in document:
            if (found := _search(path, self.max_depth, event)) is None or found is False:
                continue
            more = found if isinstance(found, list) else [found]
            # An event may repeat all that there has been so far.
            gathered = more if not gathered or more[: len(gathered)] == gathered else [*gathered, *more]
        return gathered

    def find_answer(self) -> Any:
        def piece_in(event: Any) -> Any:
            found = _search(self.endpoint.answer, self.max_depth, event)
            is_messages = vendors_messages(found, self.max_depth)
            return content_text(found) if _is_content(found) and not is_messages else found

        found = self.follow("answer", lambda _: self.stream.found_by(piece_in))
        return self.stream.plain_text() if found == "" and not self.stream.relayed and self.needs_no_path else found

    def find_messages(self, *, any_form: bool) -> AgentMessages | None:
        if self.stream.relayed:
            return self.stream.relayed
        # Only a history will do. A lone message may be one piece of many.
        found = (messages_in(event, self.message, self.max_depth, any_form=True) for event in self.document[::-1])
        return next((one for one in found if one and (one.is_whole or one.asked is not None)), None)


def _read_what_was_said(reply: _JsonReply, earlier_calls: Sequence[ToolCall], masks: Masks | None) -> AgentResult:
    """The answer, the calls and the remarks: where paths lead, or else from the messages that the reply holds."""
    endpoint = reply.endpoint
    found, messages = _answer_and_messages(reply)
    result = AgentResult()
    asides = messages.texts if messages else []
    if endpoint.tool_calls:
        by_path = reply.follow("tool_calls", partial(_calls_by_path, reply, earlier_calls, masks))
        result["tool_calls"] = list(by_path.calls)
        asides = by_path.texts or asides
    if messages and not result.get("tool_calls"):
        if messages.calls or (messages.is_whole and not endpoint.tool_calls):
            result["tool_calls"] = list(messages.calls)
        elif not endpoint.tool_calls:
            result["unfound"] = {"tool_calls": _ONLY_THE_LAST_REPLY}
    if messages and messages.cut_off:
        result["cut_off"] = messages.cut_off
    answer = reply.follow("answer", lambda _: _answer(found))
    # Only text can start with a model's thinking. Any other value is checked as its JSON.
    is_text = isinstance(found, str) or _is_content(found)
    said, remarks = from_outside(answer if is_text else None, asides)
    if said is not None:
        answer = said
    if remarks:
        result["remarks"] = remarks
    if not answer.strip() and not result.get("tool_calls"):
        reason = f"the answer path `{endpoint.answer[:200]}` finds nothing or only blank text in"
        raise AttemptFailed(reason, reply.text)
    result["answer"] = answer if answer.strip() else ""
    return result


def _answer_and_messages(reply: _JsonReply) -> tuple[Any, AgentMessages | None]:
    found = reply.find_answer()
    try:
        if at_the_path := answers_messages(found, reply.max_depth):
            messages: AgentMessages | None = AgentMessages.read(at_the_path, reply.max_depth)
        elif found in (None, "") and reply.needs_no_path:
            messages = reply.find_messages(any_form=True)
            if messages and messages.ends_in_a_call and reply.endpoint.tool_calls and reply.may_end_in_a_call:
                # The service reports its calls apart, and has given no answer. Text beside a call is a remark.
                return None, messages
        else:
            with suppress(ValueError):
                return found, reply.find_messages(any_form=False)
            return found, None
    except ValueError as error:
        raise AttemptFailed("the messages in the reply cannot be read", str(error)) from None
    if messages and messages.ends_in_a_call and not reply.may_end_in_a_call:
        raise AttemptFailed(_BETWEEN_ROUNDS)
    return messages.texts[-1] if messages and messages.texts else None, messages


def _calls_by_path(
    reply: _JsonReply, earlier_calls: Sequence[ToolCall], masks: Masks | None, search: Search
) -> AgentMessages:
    if found := vendors_messages(search(reply.document), reply.max_depth):
        return AgentMessages.read(found, reply.max_depth)
    calls = this_turns_calls(search, reply.document, earlier_calls, reply.max_depth, masks)
    return AgentMessages(this_turns_texts(search, reply.document), calls)


def _read(reply: _JsonReply, earlier_calls: Sequence[ToolCall], masks: Masks | None) -> AgentResult:
    result = _read_what_was_said(reply, earlier_calls, masks)
    endpoint = reply.endpoint
    document = reply.document
    if endpoint.tool_searches:
        result["tool_searches"] = reply.follow("tool_searches", lambda search: _each(_tool_search, search(document)))
    if endpoint.topics:
        result["topics"] = reply.follow("topics", lambda search: _each(_topic, search(document)))
    elif unread := unread_topics(document):
        result.setdefault("unfound", {})["topics"] = unread
    if endpoint.context:
        result["context"] = reply.follow("context", lambda search: _each(_passage, search(document)))
    for field in OPTIONAL_PARTS:
        if result.get(field) == [] and (unfound := _why_empty(reply, field)):
            result.setdefault("unfound", {})[field] = unfound
            cast(dict[str, Any], result).pop(field)
    return result


def _why_empty(reply: _JsonReply, field: str) -> Unfound | None:
    """None if the reply itself says that there was nothing."""
    if not (path := getattr(reply.endpoint, field)):
        return None
    searched = reply.document
    if field == "tool_calls":
        if reply.follow(field, lambda search: vendors_messages(search(reply.document), reply.max_depth)):
            return None
        searched = this_turns_part(reply.document)
    return reply.follow(field, partial(why_unfound, field, path, reply=searched))


def _search(path: str, max_depth: int, document: Any) -> Any:
    try:
        # A path can make values of its own, with a literal or `to_number`.
        return clean_json(jmespath.search(path, document), max_depth)
    except (TypeError, ArithmeticError, RecursionError) as error:
        raise ValueError(str(error)) from None


def _answer(found: Any) -> str:
    """Text as it is, content parts joined, and any other value as its JSON, so that checks can read it."""
    return content_text(found) if _is_content(found) else text_or_empty(found)


def _is_content(found: Any) -> bool:
    if not isinstance(found, list):
        return False
    return not found or any(isinstance(part, dict) and part.get("type") in _CONTENT_PARTS for part in found)


def _each(read: Callable[[Any], Found], found: Any) -> list[Found]:
    return [read(member) for member in (found if isinstance(found, list) else [found]) if member not in (None, "")]


def _topic(found: Any) -> str:
    if isinstance(found, list | dict):
        raise ValueError("a topic must be text")
    return text_or_empty(found)


def _passage(found: Any) -> str:
    if isinstance(found, dict):
        found = next((found[name] for name in ("page_content", "text", "content") if name in found), None)
    if not isinstance(found, str):
        raise ValueError("a passage must be text, or an object with its text in page_content, text or content")
    return found


def _tool_search(found: Any) -> ToolSearch:
    with suppress(ValidationError):
        if isinstance(found, dict) and found.keys() & {"query", "tools"}:
            return ToolSearch.model_validate(found)
    raise ValueError("a tool search must be an object with a query and tools, a list of names")
