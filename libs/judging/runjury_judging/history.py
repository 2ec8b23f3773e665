"""The earlier messages of a chat request, as the turns that a judge reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from runjury_base.documents import JsonObject
from runjury_checks.message_parts import content_of
from runjury_checks.texts import INSTRUCTING
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import Remark, ToolCall
from runjury_judging.judge import Undecided
from runjury_models.messages import function_of

_LEFT_OUT = re.compile(r"^\[(image|file|document|input_file|input_audio|video_url)\]$", re.MULTILINE)
"""How a recorded history names a part that holds no text."""


@dataclass
class _Exchange:
    said: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    asides: list[Remark] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    waiting: dict[str, int] = field(default_factory=dict)
    """The position of each call that has no result yet, by its id or else its name."""

    def add_reply(self, message: JsonObject) -> None:
        listed = message.get("tool_calls") or [{"function": message.get("function_call")}]
        earlier = len(self.calls)
        for call in listed if isinstance(listed, list) else []:
            if isinstance(call, dict) and isinstance(function := function_of(call), dict):
                self.waiting[str(call.get("id") or function.get("name"))] = len(self.calls)
                self.calls.append(ToolCall(name=str(function.get("name")), arguments=function.get("arguments") or {}))
        if not (text := content_of(message)):
            return
        if len(self.calls) > earlier:
            self.asides.append(Remark(kind="aside", text=text))
        else:
            self.replies.append(text)

    def add_result(self, message: JsonObject) -> None:
        position = self.waiting.pop(str(message.get("tool_call_id") or message.get("name")), None)
        if position is None:
            self.calls.append(ToolCall(name=str(message.get("name") or "(unknown)"), result=content_of(message)))
        else:
            self.calls[position] = self.calls[position].model_copy(update={"result": content_of(message)})

    def as_turn(self) -> TranscriptTurn:
        return TranscriptTurn(
            message="\n".join(self.said) or None,
            unread=[part[1] for text in self.said for part in _LEFT_OUT.finditer(text)],
            answer="\n\n".join(self.replies),
            remarks=self.asides,
            tool_calls=self.calls,
        )


def has_exchanges(history: Sequence[JsonObject] | None) -> bool:
    return any(message.get("role") not in INSTRUCTING for message in history or ())


def turns_in(history: Sequence[JsonObject], stored: Sequence[TranscriptTurn] = ()) -> list[TranscriptTurn]:
    """Raises Undecided if it was not recorded whole, and no thread is `stored` to read instead.

    Where the thread has `stored` the same exchange, that is taken: it also holds what the agent's own tools gave.
    """
    exchanges = [_Exchange()]
    for message in history:
        role = message.get("role")
        if role is None and stored:
            return list(stored)
        if role is None:
            raise Undecided("The conversation is too long: only a part of the request's history was kept.")
        if role == "user":
            if exchanges[-1].replies or exchanges[-1].calls:
                exchanges.append(_Exchange())
            exchanges[-1].said.append(content_of(message))
        elif role == "assistant":
            exchanges[-1].add_reply(message)
        elif role not in INSTRUCTING:
            exchanges[-1].add_result(message)
    known = {(turn.message, turn.answer): turn for turn in stored}
    turns = (exchange.as_turn() for exchange in exchanges if exchange != _Exchange())
    return [known.get((turn.message, turn.answer), turn) for turn in turns]
