"""A chat request's history, as its turn records it. No I/O."""

from collections.abc import Sequence

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_checks.message_parts import content_of
from runjury_contracts.turns.turns import Turn
from runjury_models.messages import function_of
from runjury_turns.templates import as_text
from runjury_turns.truncation import shorten_history

_FOR_A_TRACE = 20_000
"""Characters."""
_LONGEST_ID = 100
"""One that Runjury has sealed something into can take megabytes."""


def as_recorded(messages: Sequence[JsonObject]) -> list[JsonObject] | None:
    """Text only. A picture or a file that holds none is named."""
    return [_recorded(message) for message in messages] or None


def within(turn: Turn, limits: Limits, *, whole: bool) -> Turn:
    """The turn with the instructions and the newest messages that fit, after a mark if any are left out.

    Each turn of a thread brings all the earlier ones, so they are kept `whole` only for a judge that will read them.
    """
    if not turn.history:
        return turn
    return shorten_history(
        turn, min(limits.max_judged_characters if whole else _FOR_A_TRACE, limits.max_event_bytes // 4)
    )


def _recorded(message: JsonObject) -> JsonObject:
    content = message.get("content")
    text = "\n".join(map(_part_text, content)) if isinstance(content, list) else content
    recorded: JsonObject = {"role": message["role"], "content": text}
    if isinstance(calls := message.get("tool_calls"), list):
        recorded["tool_calls"] = [_recorded_call(call) for call in calls if isinstance(call, dict)]
    if "tool_call_id" in message:
        recorded["tool_call_id"] = as_text(message["tool_call_id"])[:_LONGEST_ID]
    return recorded


def _part_text(part: object) -> str:
    kind = as_text(part.get("type")) if isinstance(part, dict) else "text"
    if "image" in kind:
        return "[image]"
    return content_of({"content": part}) or ("" if "text" in kind else f"[{kind[:_LONGEST_ID]}]")


def _recorded_call(call: JsonObject) -> JsonObject:
    return {"id": as_text(call.get("id"))[:_LONGEST_ID], "type": "function", "function": function_of(call)}
