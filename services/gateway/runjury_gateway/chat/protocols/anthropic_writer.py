"""Anthropic's Messages: writing the reply, whole or as events."""

from collections.abc import Sequence

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_gateway.chat.protocols.inbound import NamedEventWriter, as_json, named_event
from runjury_gateway.chat.wire import CheckedReply
from runjury_models.anthropic.reply import LAST_EVENTS
from runjury_models.anthropic.writing import input_of, write_call
from runjury_models.chat.conversation import REBUILT
from runjury_models.chat.foreign import BETWEEN_PARTS, count_in

_CUT_OFF = {"length": "max_tokens", "interrupted": "max_tokens", "content_filter": "refusal"}


class MessageWriter(NamedEventWriter):
    """All of the answer is one block of text. Thinking has a signature of Runjury's, which goes to no provider."""

    def __init__(self, turn_id: str, request: JsonObject) -> None:
        super().__init__(turn_id, request)
        self._head = {"id": f"msg_{turn_id}", "type": "message", "role": "assistant", "model": request["model"]}
        self._has_begun = False
        self._blocks = 0
        self._thinking: int | None = None
        self._text: int | None = None
        """With `_thinking`, the index of the block that is open."""
        self._calls: Sequence[JsonObject] = ()
        self._last_delta: JsonObject | None = None

    @property
    def can_break_off(self) -> bool:
        """The official client parses a text that is to be JSON when its block ends, before it learns why."""
        return not self._wants_json

    def whole(self, checked: CheckedReply) -> JsonObject:
        blocks: list[JsonObject] = []
        if checked.reasoning:
            blocks.append({"type": "thinking", "thinking": checked.reasoning, "signature": REBUILT})
        text = BETWEEN_PARTS.join(filter(None, [checked.text, checked.refusal]))
        if text and not self._is_refusal(checked):
            citations = _citations(checked.annotations)
            blocks.append({"type": "text", "text": text, **({"citations": citations} if citations else {})})
        uses = _uses(checked.tool_calls, checked)
        ending = self._ending_of(checked, uses)
        return {**self._head, "content": blocks + uses, **ending, "usage": _write_usage(checked.usage), **checked.stamp}

    def delta(self, delta: JsonObject) -> bytes:
        self._begin()
        for name, value in delta.items():
            if name == "content":
                self._add_text(value)
            elif name == "refusal":
                self._add_text(value if self._text is None else BETWEEN_PARTS + value)
            elif name == "annotations":
                self._add_citations(value)
            elif name == "tool_calls":
                self._calls = value
            else:
                self._add_thinking(value)
        return self._written()

    def notice(self, text: str, *, follows_text: bool) -> bytes:
        return b"" if self._wants_json else super().notice(text, follows_text=follows_text)

    def relayed(self, documents: Sequence[JsonObject]) -> bytes:
        for event in documents:
            kind = event.get("type")
            if kind == "message_start":
                event = {**event, "message": {**event["message"], **self._head}}
            if kind == "message_delta":
                self._last_delta = {**event, "usage": {"output_tokens": 0, **_usage_in(self._last_delta, event)}}
            elif kind not in LAST_EVENTS:
                self._events.append(named_event(event))
        self._has_begun = True
        return self._written()

    def ending(self, checked: CheckedReply) -> bytes:
        last = self._last_delta or self._close(checked)
        self._events.append(named_event({**last, **checked.stamp}))
        self._emit("message_stop")
        return self._written()

    def failure(self, error: JsonObject) -> bytes:
        return named_event(error)

    @property
    def _wants_json(self) -> bool:
        return bool((self._request.get("output_config") or {}).get("format") or self._request.get("output_format"))

    def _is_refusal(self, checked: CheckedReply) -> bool:
        """Clients parse every text of an answer that is to be JSON, so Runjury's own reply cannot be one."""
        return bool(checked.turn.blocked_by) and self._wants_json

    def _ending_of(self, checked: CheckedReply, uses: Sequence[JsonObject]) -> JsonObject:
        if self._is_refusal(checked):
            details = {"type": "refusal", "category": None, "explanation": checked.text}
            return {"stop_reason": "refusal", "stop_sequence": None, "stop_details": details}
        cut_off = None if checked.turn.blocked_by else _CUT_OFF.get(checked.finish_reason)
        return {"stop_reason": cut_off or ("tool_use" if uses else "end_turn"), "stop_sequence": None}

    def _emit(self, kind: str, **fields: object) -> None:
        self._events.append(named_event({"type": kind, **fields}))

    def _begin(self) -> None:
        if not self._has_begun:
            self._has_begun = True
            unknown = {"stop_reason": None, "stop_sequence": None, "usage": {"input_tokens": 0, "output_tokens": 0}}
            self._emit("message_start", message={**self._head, "content": [], **unknown})

    def _open(self, block: JsonObject) -> int:
        self._emit("content_block_start", index=self._blocks, content_block=block)
        self._blocks += 1
        return self._blocks - 1

    def _add_to(self, index: int, kind: str, **fields: object) -> None:
        self._emit("content_block_delta", index=index, delta={"type": kind, **fields})

    def _add_thinking(self, text: str) -> None:
        if self._thinking is None:
            self._thinking = self._open({"type": "thinking", "thinking": "", "signature": ""})
        self._add_to(self._thinking, "thinking_delta", thinking=text)

    def _close_thinking(self) -> None:
        if self._thinking is not None:
            self._add_to(self._thinking, "signature_delta", signature=REBUILT)
            self._emit("content_block_stop", index=self._thinking)
            self._thinking = None

    def _add_text(self, text: str) -> None:
        if self._text is None:
            if not self.keeps_reasoning_open:
                self._close_thinking()
            self._text = self._open({"type": "text", "text": ""})
        self._add_to(self._text, "text_delta", text=text)

    def _add_citations(self, annotations: Sequence[JsonObject]) -> None:
        if self._text is not None:
            for citation in _citations(annotations):
                self._add_to(self._text, "citations_delta", citation=citation)

    def _close(self, checked: CheckedReply) -> JsonObject:
        """Ends the blocks, adds the calls, and returns the event that says why the message ended."""
        uses = _uses(self._calls, checked)
        self._begin()
        self._close_thinking()
        if self._text is not None:
            self._emit("content_block_stop", index=self._text)
        for use in uses:
            index = self._open({**use, "input": {}})
            self._add_to(index, "input_json_delta", partial_json=as_json(use["input"]))
            self._emit("content_block_stop", index=index)
        return {"type": "message_delta", "delta": self._ending_of(checked, uses), "usage": _write_usage(checked.usage)}


def _uses(calls: Sequence[JsonObject], checked: CheckedReply) -> list[JsonObject]:
    """A call whose arguments were cut off is left out. With any others that are no object, a tool must not be run."""
    whole = [call for call in calls if input_of(call) is not None]
    if len(whole) < len(calls) and checked.finish_reason not in _CUT_OFF:
        raise Refused(502, "The model called a tool with arguments that are no JSON object, as this protocol needs.")
    return [write_call(call) for call in whole]


def _citations(annotations: Sequence[JsonObject]) -> list[JsonObject]:
    """OpenAI's cite a place in the answer and Anthropic's a place in the source, so only Anthropic's own fit."""
    return [annotation for annotation in annotations if annotation.get("type") != "url_citation"]


def _usage_in(*events: JsonObject | None) -> JsonObject:
    usages = (event.get("usage") for event in events if event)
    return {name: count for usage in usages if isinstance(usage, dict) for name, count in usage.items()}


def _write_usage(usage: JsonObject | None) -> JsonObject:
    """The protocol has no way to say that a count is unknown."""
    read = count_in(usage, "prompt_tokens")
    cache = usage.get("prompt_tokens_details") if usage else None
    cached = count_in(cache, "cached_tokens")
    cache_written = count_in(cache, "cache_write_tokens")
    return {
        "input_tokens": max(0, read - cached - cache_written),
        "cache_read_input_tokens": cached,
        "cache_creation_input_tokens": cache_written,
        "output_tokens": max(count_in(usage, "completion_tokens"), count_in(usage, "total_tokens") - read),
    }
