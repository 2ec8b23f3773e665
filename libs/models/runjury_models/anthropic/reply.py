"""One of Anthropic's messages, whole or as events, read as a chat completion."""

from dataclasses import dataclass, field

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.text import as_text
from runjury_contracts.turns.chat import cut_off_by
from runjury_models.anthropic.messages import THINKING, read_call
from runjury_models.chat.choice import as_object, objects_in
from runjury_models.chat.conversation import function_call, others, text_at
from runjury_models.chat.foreign import BETWEEN_PARTS, ForeignBuilder, chat_usage, count_in, error_in, has_counts
from runjury_models.chat.fragments import TextFragments
from runjury_models.failures import BrokenReply, error_words

LAST_EVENTS = ("message_delta", "message_stop")
STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "api_error": 500,
    "timeout_error": 504,
    "overloaded_error": 529,
}
"""Of each type of error."""
_FINISH_REASONS = {"end_turn": "stop", "stop_sequence": "stop", "tool_use": "tool_calls"}


@dataclass
class _OpenBlock:
    start: JsonObject
    grown: TextFragments = field(default_factory=TextFragments)
    """Its thinking, or the JSON of its input."""
    signature: list[str] = field(default_factory=list)


class MessageBuilder(ForeignBuilder):
    noun = "a message"

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._open: dict[int, _OpenBlock] = {}
        self._counts: JsonObject = {}
        self._gap = ""
        """What parts the next thinking from an earlier block's."""

    def _read(self, document: JsonObject, streamed: bool) -> None:
        kind = document.get("type")
        if kind == "content_block_delta":
            self._read_delta(count_in(document, "index"), as_object(document.get("delta"), "a delta"))
        elif kind == "error" or document.get("error"):
            raise error_in(document.get("error"), "type", STATUSES, streamed)
        elif not streamed:
            if not isinstance(document.get("content"), list):
                raise BrokenReply("the reply is not a message (it has no content)", error_words(document))
            self._read_message(document)
        elif kind == "message_start":
            message = as_object(document.get("message"), "the message")
            self._read_message({**message, "usage": _without_output(message.get("usage"))})
        elif kind == "content_block_start":
            self._start(count_in(document, "index"), as_object(document.get("content_block"), "a block"))
        elif kind == "content_block_stop":
            self._stop(count_in(document, "index"))
        elif kind == "message_delta":
            for index in list(self._open):
                self._stop(index)
            self._read_ending(as_object(document.get("delta"), "a delta"), document.get("usage"))
        elif kind == "message_stop":
            self.has_ended = True

    def _read_message(self, message: JsonObject) -> None:
        blocks = objects_in(message, "content")
        if blocks and blocks[-1].get("type") == "tool_use" and cut_off_by(str(message.get("stop_reason"))):
            blocks[-1] = _unfinished(blocks[-1])
        for index, block in enumerate(blocks):
            self._start(index, block)
            self._stop(index)
        self._read_ending(message, message.get("usage"))

    def _read_ending(self, ending: JsonObject, usage: object) -> None:
        """The counts of a stream are totals so far, and a later event may leave some out."""
        if isinstance(reason := ending.get("stop_reason"), str):
            self._finish(_FINISH_REASONS.get(reason) or _as_cut_off(reason))
        if isinstance(usage, dict):
            self._counts |= others(usage, ())
        if has_counts(self._counts):
            self._add_usage(_read_usage(self._counts))

    def _start(self, index: int, block: JsonObject) -> None:
        self._stop(index)
        self._open[index] = opened = _OpenBlock(block)
        kind = text_at(block, "type", ("content", index))
        if kind == "text":
            self._say(content=block.get("text") or "", annotations=block.get("citations"))
        elif kind == "thinking":
            self._think(opened, block.get("thinking") or "")
        elif kind == "tool_use":
            call = function_call(block.get("id"), text_at(block, "name", ("content", index)), block.get("input") or "")
            self._say(tool_calls=[{**call, "index": index}])

    def _read_delta(self, index: int, delta: JsonObject) -> None:
        kind = delta.get("type")
        if kind == "text_delta":
            self._say(content=text_at(delta, "text", ()))
            return
        if not (block := self._open.get(index)):
            raise ValueError("a delta belongs to no block")
        if kind == "thinking_delta":
            self._think(block, delta.get("thinking"))
        elif kind == "signature_delta":
            block.signature.append(text_at(delta, "signature", ()))
        elif kind == "citations_delta":
            self._say(annotations=[delta.get("citation")])
        elif kind != "input_json_delta":
            block.grown.add(as_text(others(delta, ("type",))))
        elif block.start["type"] == "tool_use":
            self._say(tool_calls=[{"index": index, "function": {"arguments": text_at(delta, "partial_json", ())}}])
        else:
            block.grown.add(text_at(delta, "partial_json", ()))

    def _think(self, block: _OpenBlock, thinking: object) -> None:
        if not isinstance(thinking, str):
            raise ValueError("thinking is not text")
        if thinking:
            block.grown.add(thinking)
            self._say(reasoning_content=self._gap + thinking)
            self._gap = ""

    def _stop(self, index: int) -> None:
        if not (opened := self._open.pop(index, None)):
            return
        block = opened.start
        kind = block["type"]
        grown = opened.grown.whole()
        if kind == "thinking":
            block = {**block, "thinking": grown, "signature": "".join(opened.signature) or block.get("signature")}
            self._gap = BETWEEN_PARTS if grown else self._gap
        if kind in THINKING:
            self._say(reasoning_details=[block])
        elif kind.endswith("_tool_use"):
            self._note_built_in(read_call({**block, "input": grown or block.get("input")}, ("content", index)))
        elif kind not in ("text", "tool_use") and not self._is_a_result(block):
            # A caller may be passed this block, so the checks read it.
            self._note_built_in(function_call(block.get("id"), kind, grown or others(block, ("type", "id"))))

    def _is_a_result(self, block: JsonObject) -> bool:
        return "tool_use_id" in block and self._note_result(block["tool_use_id"], block.get("content"))


def _unfinished(use: JsonObject) -> JsonObject:
    """Anthropic closes the input of a call that was cut off. Opened again, it cannot be taken for all of the input."""
    return {**use, "input": as_text(use.get("input") or {}).removesuffix("}")}


def _without_output(usage: object) -> JsonObject:
    """At a stream's start, that count is only of the first token or so."""
    return others(usage, ("output_tokens",)) if isinstance(usage, dict) else {}


def _as_cut_off(reason: str) -> str:
    """In the chat protocol's word, where it has one."""
    cut_off = cut_off_by(reason)
    return cut_off if cut_off in ("length", "content_filter") else reason


def _read_usage(usage: JsonObject) -> JsonObject:
    """Anthropic's `input_tokens` leaves out those of the cache, and its totals those of a compaction."""
    usages = [usage, *(one for one in objects_in(usage, "iterations") if one.get("type") == "compaction")]

    def total(name: str) -> int:
        return sum(count_in(one, name) for one in usages)

    cached = total("cache_read_input_tokens")
    cache_written = total("cache_creation_input_tokens")
    read = total("input_tokens") + cached + cache_written
    reasoning = count_in(usage.get("output_tokens_details"), "thinking_tokens")
    return chat_usage(read, total("output_tokens"), cached, cache_written, reasoning)
