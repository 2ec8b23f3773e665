"""OpenAI's Responses: writing the reply, whole or as events."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from runjury_base.documents import JsonObject
from runjury_gateway.chat.protocols.inbound import NamedEventWriter, named_event
from runjury_gateway.chat.wire import CheckedReply
from runjury_models.chat.conversation import REBUILT
from runjury_models.chat.foreign import count_in
from runjury_models.responses.reply import LAST_EVENTS
from runjury_models.responses.writing import flat, write_call

_ECHOED: JsonObject = {
    **dict.fromkeys(("max_output_tokens", "reasoning", "temperature", "top_p", "user")),
    "metadata": {},
    "parallel_tool_calls": True,
    "text": {"format": {"type": "text"}},
    "tool_choice": "auto",
}
"""A response repeats these fields of its request, and has these values where that has none."""
_WHY_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter", "interrupted": None}


@dataclass
class _OpenItem:
    """A message or reasoning whose text is being streamed."""

    index: int
    id: str
    text: list[str] = field(default_factory=list)


class ResponseWriter(NamedEventWriter):
    """All of the answer is one message, since frameworks take the last one for the answer."""

    def __init__(self, turn_id: str, request: JsonObject) -> None:
        super().__init__(turn_id, request)
        # The provider would repeat the agent's own instructions and tools, which are not the caller's to see.
        self._head = {
            "id": f"resp_{turn_id}",
            "object": "response",
            "model": request["model"],
            "instructions": request.get("instructions"),
            "tools": request.get("tools") or [],
        }
        self._created_at = int(time.time())
        self._sequence = 0
        self._output: list[JsonObject] = []
        self._reasoning: _OpenItem | None = None
        self._message: _OpenItem | None = None
        self._annotations: list[JsonObject] = []
        self._refusal = ""
        self._drops_text = False
        self._last_event: JsonObject | None = None

    def whole(self, checked: CheckedReply) -> JsonObject:
        text = checked.text
        refusal = checked.refusal
        if checked.turn.blocked_by and self._wants_json:
            text = ""
            refusal = checked.text
        if checked.reasoning:
            self._output.append(_reasoning_item(self._next_id("rs"), checked.reasoning))
        if text or refusal or not checked.tool_calls:
            parts = _parts(text, list(map(_write_annotation, checked.annotations)), refusal)
            self._output.append(_message_item(self._next_id("msg"), parts))
        for call in checked.tool_calls:
            self._output.append(self._call_item(call))
        return self._finished(checked)

    def delta(self, delta: JsonObject) -> bytes:
        self._begin()
        for name, value in delta.items():
            if name == "content":
                self._add_text(value)
            elif name == "refusal":
                self._refusal = value
            elif name == "annotations":
                self._annotations = list(map(_write_annotation, value))
            elif name == "tool_calls":
                self._add_calls(value)
            else:
                self._add_reasoning(value)
        return self._written()

    def notice(self, text: str, *, follows_text: bool) -> bytes:
        if not self._wants_json:
            return super().notice(text, follows_text=follows_text)
        self._drops_text = True
        return self.delta({"refusal": text})

    def relayed(self, documents: Sequence[JsonObject]) -> bytes:
        for event in documents:
            if isinstance(response := event.get("response"), dict):
                event = {**event, "response": {**response, **self._head}}
            if event.get("type") in LAST_EVENTS:
                self._last_event = event
            else:
                self._events.append(named_event(event))
                self._sequence += 1
        return self._written()

    def ending(self, checked: CheckedReply) -> bytes:
        if last := self._last_event:
            return named_event({**last, "response": {**last["response"], **checked.stamp}})
        self._begin()
        self._close_items()
        if all(item["type"] == "reasoning" for item in self._output):
            self._open_message()
            self._close_items()
        response = self._finished(checked)
        self._emit(response["status"], response=response)
        return self._written()

    def failure(self, error: JsonObject) -> bytes:
        """OpenAI documents the fields beside `type` and sends them in `error`, which is what its clients raise on."""
        return named_event({**error["error"], **error, "type": "error", "sequence_number": self._sequence})

    @property
    def _wants_json(self) -> bool:
        """Clients parse such an answer, so Runjury's own reply has to be a refusal and not text."""
        wanted = (self._request.get("text") or {}).get("format")
        return isinstance(wanted, dict) and wanted.get("type") in ("json_schema", "json_object")

    def _response(self, status: str) -> JsonObject:
        request = self._request
        return {
            **self._head,
            **{name: usual if request.get(name) is None else request[name] for name, usual in _ECHOED.items()},
            "created_at": self._created_at,
            "status": status,
            "store": False,
            "error": None,
            "incomplete_details": None,
            "output": self._output,
            "usage": None,
        }

    def _finished(self, checked: CheckedReply) -> JsonObject:
        """A blocked turn is complete: frameworks raise on a response that is not."""
        is_whole = checked.turn.blocked_by or checked.finish_reason not in _WHY_INCOMPLETE
        response = self._response("completed" if is_whole else "incomplete")
        if not is_whole:
            response["incomplete_details"] = {"reason": _WHY_INCOMPLETE[checked.finish_reason]}
        return response | {"usage": _write_usage(checked.usage), **checked.stamp}

    def _next_id(self, prefix: str) -> str:
        return f"{prefix}_{REBUILT}_{self.turn_id}_{len(self._output)}"

    def _call_item(self, call: JsonObject) -> JsonObject:
        return {"id": self._next_id("ctc" if "custom" in call else "fc"), **write_call(call), "status": "completed"}

    def _emit(self, kind: str, **fields: object) -> None:
        self._events.append(named_event({"type": f"response.{kind}", "sequence_number": self._sequence, **fields}))
        self._sequence += 1

    def _emit_in(self, item: _OpenItem, kind: str, **fields: object) -> None:
        self._emit(kind, item_id=item.id, output_index=item.index, **fields)

    def _begin(self) -> None:
        if not self._sequence:
            response = self._response("in_progress")
            self._emit("created", response=response)
            self._emit("in_progress", response=response)

    def _open(self, item: JsonObject) -> _OpenItem:
        opened = _OpenItem(len(self._output), item["id"])
        self._output.append(item)
        self._emit("output_item.added", output_index=opened.index, item=item)
        return opened

    def _close(self, opened: _OpenItem, item: JsonObject) -> None:
        self._output[opened.index] = item
        self._emit("output_item.done", output_index=opened.index, item=item)

    def _add_reasoning(self, text: str) -> None:
        if not (item := self._reasoning):
            item = self._reasoning = self._open({"type": "reasoning", "id": self._next_id("rs"), "summary": []})
            self._emit_in(item, "reasoning_summary_part.added", summary_index=0, part=_summary(""))
        item.text.append(text)
        self._emit_in(item, "reasoning_summary_text.delta", summary_index=0, delta=text)

    def _close_reasoning(self) -> None:
        if item := self._reasoning:
            self._reasoning = None
            text = "".join(item.text)
            self._emit_in(item, "reasoning_summary_text.done", summary_index=0, text=text)
            self._emit_in(item, "reasoning_summary_part.done", summary_index=0, part=_summary(text))
            self._close(item, _reasoning_item(item.id, text))

    def _open_message(self) -> _OpenItem:
        if not self.keeps_reasoning_open:
            self._close_reasoning()
        self._message = self._open({**_message_item(self._next_id("msg"), []), "status": "in_progress"})
        return self._message

    def _add_text(self, text: str) -> None:
        if not (item := self._message):
            item = self._open_message()
            self._emit_in(item, "content_part.added", content_index=0, part=_text_part("", []))
        item.text.append(text)
        self._emit_in(item, "output_text.delta", content_index=0, delta=text, logprobs=[])

    def _close_items(self) -> None:
        self._close_reasoning()
        if not (self._message or self._refusal):
            return
        item = self._message or self._open_message()
        text = "" if self._drops_text else "".join(item.text)
        parts = _parts(text, self._annotations, self._refusal)
        if text:
            for index, annotation in enumerate(self._annotations):
                fields = {"annotation_index": index, "annotation": annotation}
                self._emit_in(item, "output_text.annotation.added", content_index=0, **fields)
            self._emit_in(item, "output_text.done", content_index=0, text=text, logprobs=[])
            self._emit_in(item, "content_part.done", content_index=0, part=parts[0])
        if refusal := self._refusal:
            index = 1 if item.text else 0
            self._emit_in(item, "content_part.added", content_index=index, part={"type": "refusal", "refusal": ""})
            self._emit_in(item, "refusal.delta", content_index=index, delta=refusal)
            self._emit_in(item, "refusal.done", content_index=index, refusal=refusal)
            self._emit_in(item, "content_part.done", content_index=index, part=parts[-1])
        self._close(item, _message_item(item.id, parts))
        self._message = None
        self._refusal = ""

    def _add_calls(self, calls: Sequence[JsonObject]) -> None:
        self._close_items()
        for call in calls:
            item = self._call_item(call)
            name = "input" if "custom" in call else "arguments"
            opened = self._open({**item, name: "", "status": "in_progress"})
            self._emit_in(opened, f"{item['type']}_{name}.delta", delta=item[name])
            self._emit_in(opened, f"{item['type']}_{name}.done", name=item["name"], **{name: item[name]})
            self._close(opened, item)


def _summary(text: str) -> JsonObject:
    return {"type": "summary_text", "text": text}


def _reasoning_item(item_id: str, text: str) -> JsonObject:
    return {"type": "reasoning", "id": item_id, "summary": [_summary(text)]}


def _text_part(text: str, annotations: list[JsonObject]) -> JsonObject:
    return {"type": "output_text", "text": text, "annotations": annotations, "logprobs": []}


def _parts(text: str, annotations: list[JsonObject], refusal: str) -> list[JsonObject]:
    parts = [_text_part(text, annotations)] if text or not refusal else []
    return [*parts, {"type": "refusal", "refusal": refusal}] if refusal else parts


def _message_item(item_id: str, parts: list[JsonObject]) -> JsonObject:
    return {"type": "message", "id": item_id, "role": "assistant", "status": "completed", "content": parts}


def _write_annotation(annotation: JsonObject) -> JsonObject:
    return dict(flat(annotation, "url_citation"))


def _write_usage(usage: JsonObject | None) -> JsonObject | None:
    if usage is None:
        return None
    read = count_in(usage, "prompt_tokens")
    written = max(count_in(usage, "completion_tokens"), count_in(usage, "total_tokens") - read)
    cache = usage.get("prompt_tokens_details")
    reasoning = count_in(usage.get("completion_tokens_details"), "reasoning_tokens")
    return {
        "input_tokens": read,
        "input_tokens_details": {name: count_in(cache, name) for name in ("cached_tokens", "cache_write_tokens")},
        "output_tokens": written,
        "output_tokens_details": {"reasoning_tokens": reasoning},
        "total_tokens": read + written,
    }
