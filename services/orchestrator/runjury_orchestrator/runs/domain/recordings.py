"""From conversations recorded elsewhere, as messages in any vendor's form, to scripts and their answers."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_core import to_json

from runjury_base.documents import JsonObject
from runjury_base.ids import digest
from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, errors_under, invalid, invalid_field, refuse_any
from runjury_base.text import as_text
from runjury_base.thoughts import split_thinking
from runjury_checks.transcripts import CutOff, Remark, ToolCall
from runjury_contracts.runs.runs import MessageIndexes
from runjury_contracts.runs.unsaved import Recording, UnsavedRunRequest
from runjury_contracts.turns.chat import ROLES, cut_off_by
from runjury_grading.message_parts import attachments_of, unread_of
from runjury_models.chat.messages import content_text, function_of, read_arguments
from runjury_orchestrator.conversations.domain.steps import StepResult, StoredAnswer, TurnEvidence
from runjury_orchestrator.runs.domain.scripts import Script, ScriptStep
from runjury_orchestrator.runs.domain.snapshots import DistinctIds, title_from, with_methods
from runjury_turns.agents.message_forms import as_chat

_FOREIGN_PARTS = ("tool_use", "tool_result", "tool_call", "function_call")


@dataclass
class MessageGroup:
    """What the user said, and all that followed until the user spoke again. Numbers are indexes of messages."""

    said: list[str] = field(default_factory=list)
    said_at: int | None = None
    attachments: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    instructed: Sequence[str] = ()
    """Those of the whole conversation, shared by its groups. The first `instructed_count` came before this reply."""
    instructed_count: int = 0
    replies: list[str] = field(default_factory=list)
    preambles: list[str] = field(default_factory=list)
    """The texts that came with tool calls."""
    others: list[Remark] = field(default_factory=list)
    """What the replies held besides their text and their calls."""
    cut_off: CutOff | None = None
    reports_calls: bool = False
    """A reply has a place for calls, even if it is empty."""
    replied_at: int | None = None
    calls: list[ToolCall] = field(default_factory=list)
    called_at: list[int] = field(default_factory=list)
    results_at: list[int | None] = field(default_factory=list)

    @property
    def instructions(self) -> str | None:
        return "\n".join(self.instructed[: self.instructed_count]) or None

    @property
    def message(self) -> str:
        return "\n".join(self.said)

    @property
    def answer(self) -> str:
        return "\n\n".join(self.replies or self.preambles)

    @property
    def remarks(self) -> list[Remark]:
        asides = self.preambles if self.replies else []
        return [*(Remark(kind="aside", text=text) for text in asides), *self.others]


def group_messages(messages: Sequence[JsonObject], max_depth: int) -> list[MessageGroup]:
    """One group for each turn. The first may be a greeting, and the last may have no reply. Raises Refused."""
    parser = _MessageParser(max_depth)
    for index, message in as_chat(messages):
        with errors_under(index):
            parser.read(index, message)
    return [one for one in parser.groups if one.said or one.replied_at is not None]


class _MessageParser:
    def __init__(self, max_depth: int) -> None:
        self.groups = [MessageGroup()]
        self._max_depth = max_depth
        self._instructions: list[str] = []
        # Ids repeat within real conversations, so a result belongs to the newest message that has its id.
        self._open: dict[str, deque[tuple[MessageGroup, int]]] = {}

    def read(self, index: int, message: JsonObject) -> None:
        role = message.get("role")
        if role not in ROLES:
            raise invalid_field("role", f"must be one of {', '.join(ROLES)}")
        if role in ("tool", "function"):
            self._read_result(index, message)
        elif role == "assistant":
            self._read_reply(index, message)
        elif message.get("content") is None:
            raise invalid_field("content", "is required")
        elif role == "user":
            if self.groups[-1].replied_at is not None or not self.groups[-1].said:
                self.groups.append(MessageGroup(said_at=index))
            self.groups[-1].said.append(_text(message["content"]))
            self.groups[-1].attachments += attachments_of(message["content"])
            self.groups[-1].unread += unread_of(message["content"])
        else:
            self._instructions.append(_text(message["content"]))

    def _read_reply(self, index: int, message: JsonObject) -> None:
        current = self.groups[-1]
        calls = self._calls(message)
        if not calls and not message.keys() & {"content", "refusal"}:
            raise invalid_field("content", "is required, unless the message has tool_calls")
        content = split_thinking(_text(message.get("content"))).answer
        refusal = _text(message.get("refusal"), "refusal")
        if content or refusal:
            (current.preambles if calls else current.replies).append(content or refusal)
        if content and refusal:
            current.others.append(Remark(kind="aside", text=refusal))
        if message.get("annotations"):
            current.others.append(Remark(kind="annotation", text=as_text(message["annotations"])))
        current.cut_off = cut_off_by(_name(message.get("finish_reason")))
        current.reports_calls = current.reports_calls or bool(message.keys() & {"tool_calls", "function_call"})
        current.replied_at = index
        current.instructed = self._instructions
        current.instructed_count = len(self._instructions)
        opened: dict[str, deque[tuple[MessageGroup, int]]] = defaultdict(deque)
        for call in calls:
            opened[call.id or call.name].append((current, len(current.calls)))
            current.calls.append(call)
            current.called_at.append(index)
            current.results_at.append(None)
        self._open.update(opened)

    def _calls(self, message: JsonObject) -> list[ToolCall]:
        written = message.get("tool_calls") or []
        if not isinstance(written, list):
            raise invalid_field("tool_calls", "must be a list")
        calls = [self._call(call, "tool_calls", at) for at, call in enumerate(written)]
        older = message.get("function_call")
        return calls or ([self._call({"function": older}, "function_call")] if older else [])

    def _call(self, written: Any, *location: str | int) -> ToolCall:
        function = function_of(written) if isinstance(written, dict) else None
        if not isinstance(function, dict) or not isinstance(function.get("name"), str) or not function["name"]:
            raise invalid(FieldError.at(location, "must be a call of a function that has a name"))
        arguments = read_arguments(function.get("arguments"), self._max_depth)
        return ToolCall(id=_name(written.get("id")), name=function["name"], arguments=arguments)

    def _read_result(self, index: int, message: JsonObject) -> None:
        """A call that has no id is found by its name."""
        waiting = self._open.get(_name(message.get("tool_call_id")) or _name(message.get("name")) or "")
        if not waiting:
            named_by = "name" if message["role"] == "function" else "tool_call_id"
            raise invalid_field(named_by, "must be that of an earlier call which has no result yet")
        current, position = waiting.popleft()
        result = _result(message.get("content"))
        failed = message.get("status") == "error" or message.get("is_error") is True
        given = {"error": str(result or "The tool failed")} if failed else {"result": result}
        current.calls[position] = current.calls[position].model_copy(update=given)
        current.results_at[position] = index


def _name(written: object) -> str | None:
    return None if written is None or written == "" else str(written)


def _result(content: Any) -> Any:
    """Text parts become their text. Anything else is the tool's own data."""
    parts = content if isinstance(content, list) else []
    return _text(parts) if parts and all(isinstance(p, dict) and p.get("type") == "text" for p in parts) else content


def _text(content: object, name: str = "content") -> str:
    for at, part in enumerate(content if isinstance(content, list) else []):
        # Skipping it, as a picture is skipped, would have a check see no call where there was one.
        if isinstance(part, dict) and part.get("type") in _FOREIGN_PARTS:
            raise invalid(FieldError.at([name, at], "is not in OpenAI's form, which has tool_calls and tool messages"))
    try:
        return content_text(content)
    except ValueError as error:
        raise invalid_field(name, str(error)) from None


@dataclass(frozen=True)
class ParsedRecording:
    """A recording, split into the turns that were answered and the message that was not."""

    recording: Recording
    answered: Sequence[MessageGroup]
    unanswered: str | None
    reports_calls: bool = False
    """Some recording of the request shows that calls are recorded, so a turn that shows none made none."""

    @property
    def opening(self) -> str:
        return next((one.message for one in self.answered if one.message), "")

    def set_up(self) -> str:
        return digest(to_json([self.answered[-1].instructions, self.recording.tools]).decode())

    def answers(self) -> list[tuple[StoredAnswer, TurnEvidence]]:
        return [
            (
                StoredAnswer(result=StepResult(answer=one.answer, cut_off=one.cut_off, tool_calls=one.calls)),
                TurnEvidence(
                    instructions=one.instructions,
                    tools=self.recording.tools,
                    context=self.recording.context,
                    reports_calls=self.reports_calls,
                    remarks=one.remarks,
                    attachments=one.attachments,
                    unread=one.unread,
                ),
            )
            for one in self.answered
        ]


def parse_recordings(recordings: Sequence[Recording], limits: Limits) -> list[ParsedRecording]:
    """Raises Refused, with the first fault of each malformed one."""
    if len(recordings) > limits.max_cases:
        raise invalid_field("conversations", f"{len(recordings):,} is past {limits.describe('max_cases', 'cases')}")
    parsed: list[ParsedRecording] = []
    errors: list[FieldError] = []
    for position, recording in enumerate(recordings):
        try:
            parsed.append(_parse(recording, limits))
        except Refused as refusal:
            errors += (error.under("conversations", position) for error in refusal.problem.errors)
            if len(errors) >= MOST_ERRORS:
                break
    refuse_any(errors)
    reports_calls = any(one.reports_calls for each in parsed for one in each.answered)
    return [replace(one, reports_calls=reports_calls) for one in parsed]


def scripts_of(recordings: Sequence[ParsedRecording], request: UnsavedRunRequest) -> Iterator[Script]:
    ids = DistinctIds()
    for position, (parsed, set_up) in enumerate(zip(recordings, _distinguishing_set_ups(recordings), strict=True), 1):
        recording = parsed.recording
        *earlier, last = (_step(one, recording) for one in parsed.answered)
        expected = {name: getattr(recording, name) for name in ("expected", "keywords", "should_pass")}
        script = Script(
            id=ids.id("recording", *(one.message for one in parsed.answered)),
            title=recording.title or title_from(parsed.opening) or f"Conversation {position}",
            values=request.values,
            steps=[*earlier, last.model_copy(update=expected | {"tools": recording.expected_tools})],
            set_up=set_up,
            unanswered=parsed.unanswered,
        )
        yield with_methods(script, request.methods)


def _distinguishing_set_ups(parsed: Sequence[ParsedRecording]) -> list[str | None]:
    """Rows that open alike under different instructions must not share rubrics. Others keep theirs across prompts."""
    set_ups = [one.set_up() for one in parsed]
    by_opening: dict[str, set[str]] = defaultdict(set)
    for one, set_up in zip(parsed, set_ups, strict=True):
        by_opening[one.opening].add(set_up)
    return [set_up if len(by_opening[one.opening]) > 1 else None for one, set_up in zip(parsed, set_ups, strict=True)]


def _parse(recording: Recording, limits: Limits) -> ParsedRecording:
    with errors_under("messages"):
        groups = group_messages(recording.messages, limits.max_depth)
    answered = [one for one in groups if one.replied_at is not None]
    if not any(one.said for one in answered):
        raise invalid_field("messages", "has nothing to grade: no message of the assistant follows one of the user")
    if len(answered) > limits.max_steps:
        raise invalid_field("messages", f"{len(answered):,} turns is past {limits.describe('max_steps', 'steps')}")
    texts: list[tuple[Sequence[str | int], str]] = [(["expected"], recording.expected or "")]
    for one in groups:
        texts += [(["messages", one.said_at or 0], one.message), (["messages", one.replied_at or 0], one.answer)]
    too_long = f"is past {limits.describe('max_text_characters', 'characters')}"
    refuse_any(FieldError.at(place, too_long) for place, text in texts if len(text) > limits.max_text_characters)
    return ParsedRecording(recording, answered, groups[-1].message if groups[-1].replied_at is None else None)


def _step(one: MessageGroup, recording: Recording) -> ScriptStep:
    indexes = MessageIndexes(message=one.said_at, answer=one.replied_at, calls=one.called_at, results=one.results_at)
    return ScriptStep(message=one.message, metadata=recording.metadata, indexes=indexes)
