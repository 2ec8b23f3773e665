"""Serves a guarded turn: prepare it, play it while the caller listens, record it, and only then finish the reply."""

import asyncio
import time

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_gateway.authenticator import Authenticator
from runjury_gateway.chat import CAPABILITIES
from runjury_gateway.chat.preparer import PreparedTurn
from runjury_gateway.chat.protocols.inbound import Inbound
from runjury_gateway.chat.replies import StreamedReply, WholeReply, send_error
from runjury_gateway.chat.service import ChatService, checked_reply
from runjury_kit.asgi import Receive, Request, Scope, Send
from runjury_kit.service import Context
from runjury_kit.telemetry import metrics
from runjury_kit.web.bodies import parse_body, read_body
from runjury_kit.web.errors import as_refusal


class ChatEndpoint:
    """An ASGI application, because it has to notice a caller who hangs up while the answer is still being decided."""

    def __init__(self, context: Context, authenticator: Authenticator, service: ChatService, inbound: Inbound) -> None:
        self._context = context
        self._authenticator = authenticator
        self._service = service
        self._inbound = inbound

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()
        request = Request(scope, receive)
        try:
            prepared, document = await self._prepare(request)
        except Exception as error:
            await self.refuse(send, as_refusal(error))
            return
        turn_id = prepared.guarded.turn.id
        reply = self._reply_to(prepared, document, send)
        result = "error"
        try:
            with self._context.spans.under(request.headers.get("traceparent"), "take turn", turn=turn_id):
                async with reply.kept_alive():
                    try:
                        is_connected = await self._play(prepared, reply, receive)
                    finally:
                        await self._service.finish(prepared, reply.completion)
            if is_connected:
                await reply.deliver(await checked_reply(prepared, reply))
                turn = prepared.guarded.turn
                result = "blocked" if turn.blocked_by else "answered"
                metrics.guard_overhead.record(max(0, time.monotonic() - began - (turn.duration_ms or 0) / 1000))
            else:
                result = "abandoned"
        except asyncio.CancelledError:
            # Nothing but the end of the time to shut down cancels a request.
            await reply.fail(Refused(503, "The gateway was stopped before the turn had ended."))
        except Exception as error:
            await reply.fail(as_refusal(error))
        metrics.guarded_turns.add(1, {"result": result})

    async def refuse(self, send: Send, refusal: Refused) -> None:
        problem = refusal.problem
        if problem.status == 422:
            # The vendors' clients expect 400 for invalid input.
            refusal = Refused(400, problem.detail, problem.errors)
        await send_error(send, self._inbound, refusal)

    async def _prepare(self, request: Request) -> tuple[PreparedTurn, JsonObject]:
        """Also gives the request as the caller wrote it."""
        inbound = self._inbound
        caller = await self._authenticator.caller_of(inbound.credentials(request.headers))
        caller.require(*CAPABILITIES)
        caller.require_scope("turns")
        limits = self._context.settings.limits
        document = parse_body(await read_body(request, limits), limits, inbound.shape)
        asked = inbound.read(document)
        headers = inbound.providers_headers(request.headers)
        try:
            return await self._service.prepare(caller, asked, inbound.protocol, headers), document
        except Refused as refusal:
            raise inbound.in_own_words(refusal) from None

    def _reply_to(self, prepared: PreparedTurn, document: JsonObject, send: Send) -> WholeReply:
        inbound = self._inbound
        plan = prepared.guarded.plan
        writer = inbound.writer(prepared.guarded.turn.id, document)
        has_tools = prepared.has_tools
        # The provider's own reply would show the calls of the agent's tools.
        may_pass_on = not (has_tools or prepared.is_translated or prepared.seals_reasoning)
        if prepared.asked.stream:
            return StreamedReply(send, inbound, writer, plan, may_pass_on=may_pass_on, has_tools=has_tools)
        return WholeReply(send, inbound, writer, plan, may_pass_on=may_pass_on)

    async def _play(self, prepared: PreparedTurn, reply: WholeReply, receive: Receive) -> bool:
        """Says whether the caller is still there. If not, the call to the agent has been stopped."""
        playing = asyncio.current_task()
        assert playing
        hanging_up = asyncio.create_task(_cancel_on_hang_up(playing, receive))
        try:
            try:
                await self._service.play(prepared, reply)
            finally:
                hung_up = not hanging_up.cancel() and playing.uncancel() == 0
        except asyncio.CancelledError:
            await prepared.guarded.cut_short("The caller hung up." if hung_up else "The gateway was stopped.", reply)
            if not hung_up:
                raise
            return False
        except Exception as error:
            refusal = as_refusal(error)
            await prepared.guarded.cut_short(str(refusal), reply)
            raise refusal from None
        return True


async def _cancel_on_hang_up(task: asyncio.Task[object], receive: Receive) -> None:
    """The body has been read, so the only message left to come is the disconnect."""
    await receive()
    task.cancel()
