"""Sends a turn to its caller, whole or as a stream that holds back what a live check forbids."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import cached_property

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_checks.check import BaseCheck
from runjury_checks.text.holdback import HoldBack
from runjury_checks.text.masking import MaskedStream, by_search
from runjury_gateway.chat.protocols.inbound import Inbound, ReplyWriter, as_json
from runjury_gateway.chat.wire import CheckedReply, is_clean, is_out_of_quota
from runjury_grading.texts import BETWEEN_ROUNDS
from runjury_kit.asgi import Send
from runjury_kit.loops import running
from runjury_kit.web.errors import headers_for
from runjury_models.chat.completion import Completion, Delta
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.long_texts import offload_if_long
from runjury_turns.request import ReplyListener

_END_OF_THINKING = "</think>\n\n"


class HeldText:
    """A streamed text that a model may write over several rounds of tool calls.

    It releases no character of a match, whether in one round's text alone or in all that the caller reads.
    """

    def __init__(self, checks: Sequence[BaseCheck], masking: Sequence[BaseCheck] = ()) -> None:
        """What it releases of a round is a beginning of that round's text as `masking` leaves it."""
        self._checks = checks
        self._masking = masking
        self._masked: MaskedStream | None = None
        self._unmasked: HoldBack | None = None
        """Reads the round before its masks do, since a label may take the place of a match."""
        self._round: HoldBack | None = None
        self._earlier = ""
        """What the rounds before this one said."""
        self._pieces: list[str] = []
        self._cleared = 0
        self._waiting = ""
        self._stopped = False
        self.sent = 0

    @cached_property
    def _whole(self) -> HoldBack:
        """Made when it is needed, since most replies have no reasoning to hold."""
        return HoldBack(self._checks)

    @property
    def sent_in_round(self) -> int:
        return max(0, self.sent - len(self._earlier) - len(BETWEEN_ROUNDS)) if self._earlier else self.sent

    def next_round(self) -> None:
        if self._masked:
            # The end of the round goes out with what comes next.
            ending = self._hold(self._mask("", last=True))
            self._masked = self._unmasked = None
            self._waiting = ending + self._waiting
            self.sent -= len(ending)
        if text := "".join(self._pieces):
            self._stopped = self._stopped or self._matches(text)
            self._earlier = self._after_earlier(text)
            self._pieces = []
            self._round = HoldBack(self._checks)
            self._cleared = len(self._earlier)

    def feed(self, text: str) -> str:
        """What may be sent now."""
        return self._hold(self._mask(text, last=False) if self._masking and text else text)

    def _mask(self, text: str, *, last: bool) -> str:
        self._unmasked = self._unmasked or HoldBack(self._checks)
        self._masked = self._masked or MaskedStream(by_search(self._masking))
        text = self._unmasked.close() if last else self._unmasked.feed(text)
        self._stopped = self._stopped or self._unmasked.matched
        return self._masked.feed(text) + (self._masked.close() if last else "")

    def _hold(self, text: str) -> str:
        if not text or self._stopped:
            return ""
        gap = BETWEEN_ROUNDS if self._earlier and not self._pieces else ""
        self._pieces.append(text)
        released = self._whole.feed(gap + text)
        if self._round:
            self._cleared += len(gap) + len(self._round.feed(text))
            ready = self._waiting + released
            room = self._cleared - self.sent
            released = ready[:room]
            self._waiting = ready[room:]
        self.sent += len(released)
        return released

    def rest(self, last_round: str, preamble: str = "") -> str | None:
        """What is left to send, given the last round's text, which has passed. None if a match is in the way.

        `preamble` is thinking that came as text, since only its end tag showed what it was.
        """
        if not self.sent_in_round:
            preamble = ""
        if not (self._earlier or preamble):
            return last_round[self.sent :]
        said = self._after_earlier(preamble + last_round)
        if self._stopped or self._matches(said) or self._matches(preamble + last_round):
            return None
        return said[self.sent :]

    def answer(self, text: str, preamble: str) -> str:
        """As `rest`. If the match is in thinking, an end tag parts what was sent of that from the answer."""
        rest = self.rest(text, preamble)
        return (_END_OF_THINKING if self.sent else "") + text if rest is None else rest

    def _after_earlier(self, text: str) -> str:
        return BETWEEN_ROUNDS.join(filter(None, [self._earlier, text]))

    def _matches(self, text: str) -> bool:
        return not is_clean(text, self._checks)


KEEP_ALIVE_SECONDS = 1
_MOST_APART = 64
"""Characters. Chunks that have piled up beyond this are read and sent as one, which costs little more than one."""
_CHARACTERS_AT_ONCE = 256
"""Of one huge chunk. Between these the event loop serves others."""
_STREAM_HEADERS = {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}


async def _start(send: Send, status: int, headers: dict[str, str]) -> None:
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})


async def _send_json(send: Send, status: int, document: JsonObject, headers: dict[str, str]) -> None:
    body = as_json(document).encode()
    await _start(send, status, {"content-type": "application/json", "content-length": str(len(body)), **headers})
    await send({"type": "http.response.body", "body": body})


async def send_error(send: Send, inbound: Inbound, refusal: Refused, turn_id: str | None = None) -> None:
    # Once there is a turn the agent may have acted, and clients would repeat the request unless told not to.
    status = refusal.problem.status
    headers = {**headers_for(status), **({"x-should-retry": "false"} if turn_id and status != 429 else {})}
    if refusal.retry_after:
        headers["retry-after"] = str(refusal.retry_after)
    if is_out_of_quota(refusal):
        headers["x-should-retry"] = "false"
    await _send_json(send, status, inbound.error(refusal, turn_id), headers)


class WholeReply(ReplyListener):
    """Sends the provider's reply as it is, if no check blocks or masks it and `may_pass_on` says so."""

    def __init__(
        self, send: Send, inbound: Inbound, writer: ReplyWriter, plan: GuardPlan, *, may_pass_on: bool
    ) -> None:
        super().__init__()
        self._send = send
        self._inbound = inbound
        self._writer = writer
        self._release = "held_back" if plan.release == "at_once" and not may_pass_on else plan.release

    def kept_alive(self) -> AbstractAsyncContextManager[None]:
        """Keeps the connection from looking idle within the block. Only a stream can."""
        return nullcontext()

    async def fail(self, refusal: Refused) -> None:
        await send_error(self._send, self._inbound, refusal, self._writer.turn_id)

    async def deliver(self, checked: CheckedReply) -> None:
        document = self.completion.wire.document if self.completion and self._release == "at_once" else None
        reply = self._writer.whole(checked) if document is None else self._writer.passed_on(document, checked)
        await _send_json(self._send, 200, reply, {})


class StreamedReply(WholeReply):
    """The response starts with the first thing to send, so that a quick failure still gets its HTTP status."""

    def __init__(
        self, send: Send, inbound: Inbound, writer: ReplyWriter, plan: GuardPlan, *, may_pass_on: bool, has_tools: bool
    ) -> None:
        super().__init__(send, inbound, writer, plan, may_pass_on=may_pass_on)
        if plan.blocking_output and not writer.can_break_off:
            self._release = "when_checked"
        writer.keeps_reasoning_open = self._release == "held_back" and (has_tools or bool(plan.never_begun))
        self._text = HeldText(plan.forbidding, plan.masking)
        self._reasoning = HeldText(plan.forbidding, plan.masking)
        self._across_rounds = MaskedStream(by_search(plan.masking)) if has_tools and plan.masking else None
        """Masks a match that begins before a round of tool calls and ends after it."""
        self._started = self._relayed = False

    def kept_alive(self) -> AbstractAsyncContextManager[None]:
        return running([self._keep_alive])

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            await self._write(b": keep-alive\n\n")

    async def on_deltas(self, deltas: Sequence[Delta]) -> None:
        await super().on_deltas(deltas)
        if self._release == "at_once":
            self._relayed = True
            if events := self._writer.relayed([delta.document for delta in deltas]):
                await self._write(events)
        elif self._release == "held_back":
            # After a match the stream is still read to its end, so that the verdict is that on the whole text.
            for delta in _joined_if_many(deltas):
                await self._send_cleared(delta.reasoning_field, self._reasoning, delta.reasoning)
                await self._send_cleared("content", self._text, delta.text)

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
            error = self._inbound.error(refusal, self._writer.turn_id)
            await self._write(self._writer.failure(error), last=True)
        else:
            await super().fail(refusal)

    async def deliver(self, checked: CheckedReply) -> None:
        if checked.turn.blocked_by:
            await self._write(self._writer.notice(checked.text, follows_text=bool(self._text.sent)))
        elif not self._relayed:
            if not (checked.preamble and self._text.sent_in_round):
                await self._send_delta({checked.reasoning_field: self._reasoning.rest(checked.reasoning)})
            rest = self._text.answer(checked.text, checked.preamble)
            if across := self._across_rounds:
                rest = await offload_if_long(len(rest), lambda: across.feed(rest) + across.close())
            await self._send_delta({"content": rest})
            await self._send_delta({"refusal": checked.refusal, "annotations": checked.annotations})
            await self._send_delta({"tool_calls": [{"index": n, **call} for n, call in enumerate(checked.tool_calls)]})
        await self._write(self._writer.ending(checked), last=True)

    async def _send_cleared(self, field: str, held: HeldText, text: str) -> None:
        for start in range(0, len(text), _CHARACTERS_AT_ONCE):
            if start:
                await asyncio.sleep(0)
            cleared = held.feed(text[start : start + _CHARACTERS_AT_ONCE])
            if self._across_rounds and held is self._text:
                cleared = self._across_rounds.feed(cleared)
            await self._send_delta({field: cleared})

    async def _send_delta(self, delta: JsonObject) -> None:
        if parts := {name: value for name, value in delta.items() if value}:
            await self._write(self._writer.delta(parts))

    async def _write(self, data: bytes, last: bool = False) -> None:
        if not self._started:
            self._started = True
            await _start(self._send, 200, _STREAM_HEADERS)
        await self._send({"type": "http.response.body", "body": data, "more_body": not last})


def _joined_if_many(deltas: Sequence[Delta]) -> Sequence[Delta]:
    text = "".join([delta.text for delta in deltas])
    reasoning = "".join([delta.reasoning for delta in deltas])
    return [Delta(text, reasoning, deltas[-1].reasoning_field)] if len(text) + len(reasoning) > _MOST_APART else deltas
