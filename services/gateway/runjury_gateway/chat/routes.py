"""Serves a guarded turn: prepare it, play it while the caller listens, record it, and only then finish the reply."""

import asyncio
import time
from dataclasses import replace

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import RecordedTurn, TurnRecorded
from runjury_contracts.turns.chat import ChatRequest
from runjury_gateway.chat.open_turns import OpenTurns, PendingCalls
from runjury_gateway.chat.preparer import PreparedTurn, TurnPreparer, read_request
from runjury_gateway.chat.recorder import TurnRecorder
from runjury_gateway.chat.replies import StreamedReply, WholeReply, send_error
from runjury_gateway.chat.request import wants_usage
from runjury_gateway.chat.wire import AgentFailed, CheckedReply
from runjury_gateway.door import Door
from runjury_judging.panel import Panel
from runjury_kit import metrics
from runjury_kit.service import Context
from runjury_kit.telemetry.traces import traceparent
from runjury_kit.web.bodies import parse_body, read_body
from runjury_kit.web.errors import as_refusal
from runjury_kit.web.routing import require_scope
from runjury_models.completion import Completion
from runjury_models.outbound import Outbound
from runjury_turns.fitting import fit_event
from runjury_turns.guard.handover import divide
from runjury_turns.listener import Listener
from runjury_turns.result import Served


class ChatEndpoint:
    """An ASGI application, because it has to hear the caller hang up while it is still deciding what to answer."""

    def __init__(self, context: Context, door: Door, outbound: Outbound) -> None:
        self._context, self._door, self._outbound = context, door, outbound
        self._panel = Panel(context, outbound, door.directory)
        self.open_turns = OpenTurns(context)
        self._recorder = TurnRecorder(context, self.open_turns)
        self._preparer = TurnPreparer(context, door.directory, self.open_turns)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, request = time.monotonic(), Request(scope, receive)
        try:
            caller, prepared = await self._prepare(request)
        except Exception as error:
            await self.refuse(send, as_refusal(error))
            return
        asked, turn_id, result = prepared.asked, prepared.guarded.turn.id, "error"
        plan = prepared.guarded.plan
        if asked.stream:
            reply: WholeReply = StreamedReply(send, turn_id, asked.model, plan, wants_usage(asked), prepared.has_tools)
        else:
            reply = WholeReply(send, turn_id, asked.model, plan)
        try:
            with self._context.spans.under(request.headers.get("traceparent"), "take turn", turn=turn_id):
                async with reply.kept_alive():
                    try:
                        heard = await self._play(caller, prepared, reply, receive)
                    finally:
                        prepared.tab.settle_turn(prepared.guarded.turn)
                        await self._record(caller, prepared, reply.completion)
            if not heard:
                result = "abandoned"
            else:
                await reply.deliver(_delivery(prepared, reply))
                turn = prepared.guarded.turn
                result = "blocked" if turn.blocked_by else "answered"
                metrics.guard_overhead.record(max(0, time.monotonic() - began - (turn.duration_ms or 0) / 1000))
        except asyncio.CancelledError:
            # Nothing but the end of the time to shut down cancels a request.
            await reply.fail(Refused(503, "The gateway was stopped before the turn had ended."))
        except Exception as error:
            await reply.fail(as_refusal(error))
        metrics.guarded_turns.add(1, {"result": result})

    async def refuse(self, send: Send, refusal: Refused) -> None:
        await send_error(send, _as_openai_would(refusal))

    async def _prepare(self, request: Request) -> tuple[Caller, PreparedTurn]:
        caller, limits = require_scope(await self._door.authenticate(request), "turns"), self._context.settings.limits
        asked = read_request(parse_body(await read_body(request, limits), limits, ChatRequest))
        await self._recorder.ensure_ready()
        return caller, await self._preparer.prepare(caller, asked, self._recorder.database_is_up)

    async def _play(self, caller: Caller, prepared: PreparedTurn, reply: WholeReply, receive: Receive) -> bool:
        """Says whether the caller is still there. If not, the call to the agent has been stopped."""

        async def admit() -> None:
            await self._door.directory.usable(caller.organization, prepared.guarded.turn.key)

        playing = asyncio.create_task(prepared.guarded.play(self._outbound, self._panel, admit, reply))
        # The body has been read, so the only message left to come is the disconnect.
        hanging_up = asyncio.ensure_future(receive())
        hanging_up.add_done_callback(lambda _: playing.cancel())
        try:
            await playing
        except asyncio.CancelledError:
            hung_up = hanging_up.done()
            await prepared.guarded.cut_short("The caller hung up." if hung_up else "The gateway was stopped.", reply)
            if not hung_up:
                raise
            return False
        except Exception as error:
            refusal = as_refusal(error)
            await prepared.guarded.cut_short(str(refusal), reply)
            raise refusal from None
        finally:
            hanging_up.cancel()
        return True

    async def _record(self, caller: Caller, prepared: PreparedTurn, reply: Completion | None) -> None:
        guarded = prepared.guarded
        limits = self._context.settings.limits
        if prepared.memory and self._recorder.database_is_up:
            await prepared.memory.remember(guarded.inputs.learnt, prepared.known)

        def as_event(data: RecordedTurn) -> TurnRecorded:
            return TurnRecorded(
                source="gateway", organization=caller.organization, traceparent=traceparent(), data=data
            )

        turn = guarded.turn
        data = guarded.recorded(limits)
        opening = None
        if reply and reply.tool_calls and not (turn.blocked_by or turn.error):
            held = None
            if guarded.handed_over:
                data, later = await divide(guarded, data)
                held = as_event(later)
            digest = self.open_turns.digest_of(prepared.owner, turn.message or "", reply.wire.tool_calls[0])
            opening = PendingCalls(digest, held if held and len(held.encoded) <= limits.max_event_bytes else None)
        await self._recorder.record(await fit_event(as_event(data), limits, self._panel), opening)


def _delivery(prepared: PreparedTurn, listener: Listener) -> CheckedReply:
    """Raises Refused for a turn that erred. An empty answer is passed on if nothing guards it, or a cap explains it."""
    turn = prepared.guarded.turn
    plan = prepared.guarded.plan
    loop = prepared.guarded.tool_loop
    reply = listener.completion
    if turn.error and not (reply and (reply.cut_off or not plan.blocking_output)):
        raise AgentFailed(turn.error, listener.failure, plan, has_acted=bool(loop and loop.servers.reached))
    delivery = CheckedReply.of(turn, reply, plan)
    if not (delivery.tool_calls and reply):
        return delivery
    # No provider insists on this field, and the caller has it. Carrying it would only make the call's id long.
    echo = {} if reply.wire.echo == {"reasoning": delivery.reasoning} else reply.wire.echo
    wire = replace(reply.wire, tool_calls=reply.wire.tool_calls[: len(delivery.tool_calls)], echo=echo)
    served = loop.rounds.served if loop else Served()
    return replace(delivery, tool_calls=prepared.carrier.carry(delivery.tool_calls, wire, served))


def _as_openai_would(refusal: Refused) -> Refused:
    """Its clients expect 400 for invalid input."""
    problem = refusal.problem
    return Refused(400, problem.detail, problem.errors) if problem.status == 422 else refusal
