"""Sending a turn to its caller, whole or as a stream."""

import asyncio
import json
import time
from contextlib import AbstractAsyncContextManager, nullcontext

from starlette.types import Send

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_gateway.chat.held_text import HeldText
from runjury_gateway.chat.wire import CheckedReply, error_document
from runjury_kit.loops import running
from runjury_kit.web.errors import headers_for
from runjury_models.chat.completion import Completion, Delta
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.request import ReplyListener

KEEP_ALIVE_SECONDS = 1
_STREAM_HEADERS = {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}


async def _start(send: Send, status: int, headers: dict[str, str]) -> None:
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})


async def _send_json(send: Send, status: int, document: JsonObject, headers: dict[str, str]) -> None:
    body = json.dumps(document, separators=(",", ":")).encode()
    await _start(send, status, {"content-type": "application/json", "content-length": str(len(body)), **headers})
    await send({"type": "http.response.body", "body": body})


async def send_error(send: Send, refusal: Refused, turn_id: str | None = None) -> None:
    # Once there is a turn the agent may have acted, and OpenAI's clients would repeat the request unless told not to.
    status = refusal.problem.status
    headers = {**headers_for(status), **({"x-should-retry": "false"} if turn_id and status != 429 else {})}
    if refusal.retry_after:
        headers["retry-after"] = str(refusal.retry_after)
    document = error_document(refusal, turn_id)
    if document["error"]["code"] == "insufficient_quota":
        headers["x-should-retry"] = "false"
    await _send_json(send, status, document, headers)


class WholeReply(ReplyListener):
    """While no check blocks output and the agent has no tools, the provider's reply is passed on as it is."""

    def __init__(self, send: Send, turn_id: str, agent: str, plan: GuardPlan) -> None:
        super().__init__()
        self._send = send
        self._turn_id = turn_id
        self._release = plan.release
        self._head = {"id": f"chatcmpl-{turn_id}", "created": int(time.time()), "model": agent}

    def kept_alive(self) -> AbstractAsyncContextManager[None]:
        """Keeps the connection from looking idle within the block. Only a stream can."""
        return nullcontext()

    async def fail(self, refusal: Refused) -> None:
        await send_error(self._send, refusal, self._turn_id)

    async def deliver(self, checked: CheckedReply) -> None:
        document = self.completion.wire.document if self.completion and self._release == "at_once" else None
        if document is None:
            choice = {"index": 0, "message": checked.message(), "finish_reason": checked.finish_reason}
            document = {"choices": [choice], "usage": checked.usage}
        await _send_json(self._send, 200, {**document, **self._head, "object": "chat.completion", **checked.stamp}, {})


class StreamedReply(WholeReply):
    """The response starts with the first thing to send, so that a quick failure still gets its HTTP status."""

    def __init__(
        self, send: Send, turn_id: str, agent: str, plan: GuardPlan, with_usage: bool, has_tools: bool = False
    ) -> None:
        super().__init__(send, turn_id, agent, plan)
        if has_tools and self._release == "at_once":
            # The provider's own chunks would show the agent's tool calls.
            self._release = "held_back"
        self._with_usage = with_usage
        self._text = HeldText(plan.forbidding)
        self._reasoning = HeldText(plan.forbidding)
        self._started = self._role_sent = self._relayed = False

    def kept_alive(self) -> AbstractAsyncContextManager[None]:
        return running([self._keep_alive])

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            await self._write(b": keep-alive\n\n")

    async def on_delta(self, delta: Delta) -> None:
        await super().on_delta(delta)
        if self._release == "at_once":
            await self._relay(delta.document)
        elif self._release == "held_back":
            # After a match the stream is still read to its end, so that the verdict is that on the whole text.
            text = self._text.feed(delta.text)
            reasoning = self._reasoning.feed(delta.reasoning)
            await self._send_delta({delta.reasoning_field: reasoning, "content": text})

    def next_round(self) -> None:
        self._text.next_round()
        self._reasoning.next_round()

    def passed_on(self, reply: Completion) -> Completion | None:
        if self._relayed:
            return reply
        text = reply.content[: max(0, self._text.sent_in_round - len(reply.preamble))]
        thought = reply.preamble[: self._text.sent_in_round] or reply.reasoning[: self._reasoning.sent_in_round]
        return Completion(text=text, reasoning=thought) if text or thought else None

    async def fail(self, refusal: Refused) -> None:
        if self._started:
            await self._write(_event(error_document(refusal, self._turn_id)), last=True)
        else:
            await super().fail(refusal)

    async def deliver(self, checked: CheckedReply) -> None:
        if checked.turn.blocked_by:
            await self._send_delta({"content": f"\n\n{checked.text}" if self._text.sent else checked.text})
        elif not self._relayed:
            if not (checked.preamble and self._text.sent_in_round):
                await self._send_delta({checked.reasoning_field: self._reasoning.rest(checked.reasoning)})
            await self._send_delta({"content": self._text.answer(checked.text, checked.preamble)})
            await self._send_delta({"refusal": checked.refusal, "annotations": checked.annotations})
            await self._send_delta({"tool_calls": [{"index": n, **call} for n, call in enumerate(checked.tool_calls)]})
        ending = [self._chunk({}, checked.finish_reason)]
        if self._with_usage:
            ending.append({"choices": [], "usage": checked.usage})
        events = b"".join(self._framed({**chunk, **checked.stamp}) for chunk in ending)
        await self._write(events + b"data: [DONE]\n\n", last=True)

    async def _relay(self, document: JsonObject) -> None:
        """The end of the first choice, and the usage, wait until the turn is durable."""
        self._relayed = self._role_sent = True
        choices = [
            {"delta": {}, **choice, **({} if choice.get("index") else {"index": 0, "finish_reason": None})}
            for choice in document.get("choices") or []
        ]
        if choices:
            await self._write(self._framed({**document, "choices": choices, "usage": None}))

    async def _send_delta(self, delta: JsonObject) -> None:
        if parts := {name: value for name, value in delta.items() if value}:
            await self._write(self._framed(self._chunk(parts)))

    def _chunk(self, delta: JsonObject, finish_reason: str | None = None) -> JsonObject:
        if not self._role_sent:
            self._role_sent = True
            delta = {"role": "assistant", **delta}
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    def _framed(self, chunk: JsonObject) -> bytes:
        return _event({**chunk, **self._head, "object": "chat.completion.chunk"})

    async def _write(self, data: bytes, last: bool = False) -> None:
        if not self._started:
            self._started = True
            await _start(self._send, 200, _STREAM_HEADERS)
        await self._send({"type": "http.response.body", "body": data, "more_body": not last})


def _event(document: JsonObject) -> bytes:
    return b"data: " + json.dumps(document, separators=(",", ":")).encode() + b"\n\n"
