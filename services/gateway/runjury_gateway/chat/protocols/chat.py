"""OpenAI's chat completions. Its request is the chat form itself."""

import time
from collections.abc import Sequence
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_contracts.turns.chat import ChatRequest
from runjury_gateway.chat.protocols.inbound import Inbound, ReplyWriter, as_json, validated
from runjury_gateway.chat.wire import CheckedReply, error_document


class ChatWriter(ReplyWriter):
    def __init__(self, turn_id: str, request: JsonObject) -> None:
        super().__init__(turn_id, request)
        self._head = {"id": f"chatcmpl-{turn_id}", "created": int(time.time()), "model": request["model"]}
        self._role_sent = False

    def whole(self, checked: CheckedReply) -> JsonObject:
        choice = {"index": 0, "message": checked.message(), "finish_reason": checked.finish_reason}
        return self.passed_on({"choices": [choice], "usage": checked.usage}, checked)

    def passed_on(self, document: JsonObject, checked: CheckedReply) -> JsonObject:
        return {**document, **self._head, "object": "chat.completion", **checked.stamp}

    def delta(self, delta: JsonObject) -> bytes:
        return self._framed(self._chunk(delta))

    def relayed(self, documents: Sequence[JsonObject]) -> bytes:
        self._role_sent = True
        events = []
        for document in documents:
            choices = [
                {"delta": {}, **choice, **({} if choice.get("index") else {"index": 0, "finish_reason": None})}
                for choice in document.get("choices") or []
            ]
            if choices:
                events.append(self._framed({**document, "choices": choices, "usage": None}))
        return b"".join(events)

    def ending(self, checked: CheckedReply) -> bytes:
        chunks = [self._chunk({}, checked.finish_reason)]
        options = self._request.get("stream_options")
        if isinstance(options, dict) and options.get("include_usage"):
            chunks.append({"choices": [], "usage": checked.usage})
        return b"".join(self._framed({**chunk, **checked.stamp}) for chunk in chunks) + b"data: [DONE]\n\n"

    def failure(self, error: JsonObject) -> bytes:
        return _event(error)

    def _chunk(self, delta: JsonObject, finish_reason: str | None = None) -> JsonObject:
        if not self._role_sent:
            self._role_sent = True
            delta = {"role": "assistant", **delta}
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    def _framed(self, chunk: JsonObject) -> bytes:
        return _event({**chunk, **self._head, "object": "chat.completion.chunk"})


class Chat(Inbound):
    protocol = "chat"
    shape = ChatRequest
    writer = ChatWriter

    def read(self, document: Any) -> ChatRequest:
        return validated(ChatRequest, document)

    def error(self, refusal: Refused, turn_id: str | None = None) -> JsonObject:
        return error_document(refusal, turn_id)


def _event(document: JsonObject) -> bytes:
    return b"data: " + as_json(document).encode() + b"\n\n"
