"""From a list of messages in OpenAI's form to turns."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, errors_under, invalid, invalid_field
from runjury_checks.message_parts import attachments_of, unread_of
from runjury_checks.texts import as_text
from runjury_contracts.turns.finish_reasons import cut_off_by
from runjury_contracts.turns.thoughts import split_thinking
from runjury_contracts.turns.turns import CutOff, Remark, ToolCall
from runjury_models.messages import content_text, function_of, read_arguments

_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_FOREIGN_PARTS = ("tool_use", "tool_result", "tool_call", "function_call")


@dataclass
class Round:
    """What the user said, and all that followed until the user spoke again. Numbers are indexes of messages."""

    said: list[str] = field(default_factory=list)
    said_at: int | None = None
    attachments: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    instructed: Sequence[str] = ()
    """Those of the whole conversation, shared by its rounds. The first `instructed_count` came before this reply."""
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


def rounds_of(messages: Sequence[JsonObject], max_depth: int) -> list[Round]:
    """The first may be a greeting, and the last may have no reply. Raises Refused, naming the index and field."""
    reader = _Reader(max_depth)
    for index, message in enumerate(messages):
        with errors_under(index):
            reader.read(index, message)
    return [one for one in reader.rounds if one.said or one.replied_at is not None]


class _Reader:
    def __init__(self, max_depth: int) -> None:
        self.rounds, self._max_depth = [Round()], max_depth
        self._instructions: list[str] = []
        # Ids repeat within real conversations, so a result belongs to the newest message that has its id.
        self._open: dict[str, deque[tuple[Round, int]]] = {}

    def read(self, index: int, message: JsonObject) -> None:
        role = message.get("role")
        if role not in _ROLES:
            raise invalid_field("role", f"must be one of {', '.join(_ROLES)}")
        if role in ("tool", "function"):
            self._read_result(index, message)
        elif role == "assistant":
            self._read_reply(index, message)
        elif message.get("content") is None:
            raise invalid_field("content", "is required")
        elif role == "user":
            if self.rounds[-1].replied_at is not None or not self.rounds[-1].said:
                self.rounds.append(Round(said_at=index))
            self.rounds[-1].said.append(_text(message["content"]))
            self.rounds[-1].attachments += attachments_of(message["content"])
            self.rounds[-1].unread += unread_of(message["content"])
        else:
            self._instructions.append(_text(message["content"]))

    def _read_reply(self, index: int, message: JsonObject) -> None:
        current, calls = self.rounds[-1], self._calls(message)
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
        current.instructed, current.instructed_count = self._instructions, len(self._instructions)
        opened: dict[str, deque[tuple[Round, int]]] = defaultdict(deque)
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
