"""What the readers of the other protocols' replies share."""

from collections.abc import Mapping
from typing import TypeGuard

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_base.text import clean_json, clean_text
from runjury_checks.transcripts import ToolCall
from runjury_contracts.agents.models import Connection
from runjury_models.chat.completion import Completion, CompletionBuilder, Delta, reported_error
from runjury_models.chat.messages import read_arguments
from runjury_models.failures import AttemptFailed

BETWEEN_PARTS = "\n\n"


class ForeignBuilder(CompletionBuilder):
    """A subclass reads a reply or an event in `_read`, and passes each thing in it to `_say` as a chat delta."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._text = self._reasoning = ""
        self._built_in: list[ToolCall] = []
        self._places: dict[str, int] = {}

    @property
    def is_complete(self) -> bool:
        """These protocols always say why a reply ended. A proxy may add `[DONE]` to one that broke off."""
        return bool(self._first.finish_reason)

    def so_far(self, connection: Connection | None = None) -> Completion:
        completion = super().so_far(connection)
        completion.built_in_calls = list(self._built_in)
        return completion

    def _read(self, document: JsonObject, streamed: bool) -> None:
        """Raises AttemptFailed, or ValueError if it cannot be read."""
        raise NotImplementedError

    def _add(self, document: JsonObject, streamed: bool) -> Delta:
        self._text = self._reasoning = ""
        try:
            self._read(document, streamed)
        except Refused as refusal:
            raise ValueError(str(refusal)) from None
        if not streamed:
            self._document = document
        return Delta(self._text, self._reasoning, self._first.reasoning_field, document, self.so_far)

    def _say(self, **delta: object) -> None:
        text, reasoning = self._first.add({"delta": delta}, streamed=True)
        self._text += text
        self._reasoning += reasoning

    def _finish(self, reason: str) -> None:
        self._first.add({"finish_reason": reason}, streamed=True)

    def _note_built_in(self, call: JsonObject) -> None:
        """A call, in the chat form, that the provider has made itself."""
        call_id = clean_text(str(call["id"] or ""))
        arguments = read_arguments(call["function"]["arguments"], self._limits.max_depth)
        self._places[call_id] = len(self._built_in)
        self._built_in.append(
            ToolCall(id=call_id or None, name=clean_text(call["function"]["name"]), arguments=arguments)
        )

    def _note_result(self, call_id: object, result: object) -> bool:
        """Says whether there is such a call."""
        place = self._places.get(clean_text(str(call_id or "")))
        if place is not None:
            cleaned = clean_json(_readable(result), self._limits.max_depth)
            self._built_in[place] = self._built_in[place].model_copy(update={"result": cleaned})
        return place is not None


def _readable(result: object) -> object:
    """Without what is encrypted, whose random letters would match a pattern by chance."""
    if isinstance(result, list):
        return [_readable(member) for member in result]
    if isinstance(result, dict):
        return {name: _readable(member) for name, member in result.items() if not name.startswith("encrypted_")}
    return result


def error_in(error: object, field: str, statuses: Mapping[str, int], streamed: bool) -> AttemptFailed:
    """An error that came with HTTP 200. The word in its `field` tells the status that it deserved."""
    fields = error if isinstance(error, dict) else {"message": error}
    return reported_error({"error": {**fields, "status_code": statuses.get(str(fields.get(field)))}}, streamed)


def count_in(holder: object, name: str) -> int:
    count = holder.get(name) if isinstance(holder, dict) else None
    return count if type(count) is int and count > 0 else 0


def has_counts(usage: object) -> TypeGuard[JsonObject]:
    """Without either, the tokens are unknown, and not none."""
    return isinstance(usage, dict) and all(type(usage.get(name)) is int for name in ("input_tokens", "output_tokens"))


def chat_usage(read: int, written: int, cached: int, cache_written: int, reasoning: int) -> JsonObject:
    """`read` includes the tokens that came from a cache or went into it."""
    return {
        "prompt_tokens": read,
        "completion_tokens": written,
        "total_tokens": read + written,
        "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": cache_written},
        "completion_tokens_details": {"reasoning_tokens": reasoning},
    }
