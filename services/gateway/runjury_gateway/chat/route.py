"""Serves a guarded turn: prepare it, play it while the caller listens, record it, and only then finish the reply."""

import asyncio
import time
from dataclasses import replace

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from runjury_contracts.access import Caller
from runjury_contracts.chat import ChatRequest
from runjury_contracts.events import TurnRecorded
from runjury_contracts.problems import Refused
from runjury_gateway.chat.parameters import wants_usage
from runjury_gateway.chat.preparing import Prepared, prepare, read_request
from runjury_gateway.chat.recorder import Recorder
from runjury_gateway.chat.replies import StreamedReply, WholeReply, send_error
from runjury_gateway.chat.wire import Delivery
from runjury_gateway.door import Door
from runjury_judging.panel import Panel
from runjury_kit import metrics
from runjury_kit.service import Context
from runjury_kit.telemetry import traceparent
from runjury_kit.web.bodies import parse_body, read_body
from runjury_kit.web.errors import as_refusal
from runjury_kit.web.routing import require_scope
from runjury_models.outbound import Outbound
from runjury_turns.fitting import fit_event

_THE_CALLERS_FAULT = (400, 413, 422, 429)
"""Of a provider's statuses, those that mean the same to our caller. Its 401, say, is about our key and not theirs."""


class Chat:
    """An ASGI application, because it has to hear the caller hang up while it is still deciding what to answer."""

    def __init__(self, context: Context, door: Door, outbound: Outbound) -> None:
        self._context, self._door, self._outbound = context, door, outbound
        self._panel, self._recorder = Panel(context, outbound, door.directory), Recorder(context)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, request = time.monotonic(), Request(scope, receive)
        try:
            caller, prepared = await self._prepare(request)
        except Exception as error:
            await self.refuse(send, as_refusal(error))
            return
        asked, turn_id, result = prepared.asked, prepared.guarded.turn.id, "error"
        if asked.stream:
            reply: WholeReply = StreamedReply(
                send, turn_id, asked.model, prepared.plan, wants_usage(asked), prepared.has_tools
            )
        else:
            reply = WholeReply(send, turn_id, asked.model, prepared.plan)
        try:
            with self._context.spans.under(request.headers.get("traceparent"), "take turn", turn=turn_id):
                async with reply.kept_alive():
                    try:
                        heard = await self._play(caller, prepared, reply, receive)
                    finally:
                        prepared.tab.settle_turn(prepared.guarded.turn)
                        await self._record(caller, prepared)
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

    async def _prepare(self, request: Request) -> tuple[Caller, Prepared]:
        caller, limits = require_scope(await self._door.authenticate(request), "turns"), self._context.settings.limits
        asked = read_request(parse_body(await read_body(request, limits), limits, ChatRequest))
        await self._recorder.ensure_ready()
        return caller, await prepare(self._context, self._door.directory, caller, asked, self._recorder.database_is_up)

    async def _play(self, caller: Caller, prepared: Prepared, reply: WholeReply, receive: Receive) -> bool:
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
            prepared.guarded.cut_short("The caller hung up." if hanging_up.done() else "The gateway was stopped.")
            if not hanging_up.done():
                raise
            return False
        except Exception as error:
            refusal = as_refusal(error)
            prepared.guarded.cut_short(str(refusal))
            raise refusal from None
        finally:
            hanging_up.cancel()
        return True

    async def _record(self, caller: Caller, prepared: Prepared) -> None:
        data, turn = prepared.guarded.recorded(), prepared.guarded.turn
        # An undecided message is not remembered: it may be a "yes" that many other threads hold.
        refused = any(o.where == "input" and o.judge and o.status == "failed" for o in data.outcomes)
        if self._recorder.database_is_up and (refused or (prepared.refused_before and turn.attempts)):
            await prepared.refusals.mark(turn.message or "", refused)
        event = TurnRecorded(source="gateway", organization=caller.organization, traceparent=traceparent(), data=data)
        await self._recorder.record(await fit_event(event, self._context.settings.limits, self._panel))


def _delivery(prepared: Prepared, reply: WholeReply) -> Delivery:
    """Raises Refused for a turn that erred. With nothing to guard, an empty answer is passed on as one."""
    turn, forbidding = prepared.guarded.turn, [planned.check for planned in prepared.plan.forbidding]
    if turn.error is None or (reply.completion and not prepared.plan.blocking_output):
        return _carrying_rounds(Delivery.of(turn, reply.completion, forbidding), prepared)
    status, loop = reply.failure.status if reply.failure else None, prepared.guarded.tool_loop
    # An error can quote what the agent was about to say, which no check has read.
    unspecific = f"The agent failed{f' with HTTP {status}' if status else ''}. The turn's record says how."
    # After a 429 the caller's client would send the request again, and a tool would act twice.
    passed_on = status if status in _THE_CALLERS_FAULT and not (loop and loop.servers.reached) else None
    raise Refused(passed_on or 502, unspecific if prepared.plan.blocking_output else turn.error)


def _carrying_rounds(delivery: Delivery, prepared: Prepared) -> Delivery:
    loop = prepared.guarded.tool_loop
    if not (delivery.tool_calls and loop and loop.rounds.served.messages):
        return delivery
    first, *others = delivery.tool_calls
    return replace(
        delivery, tool_calls=[{**first, "id": prepared.carrier.pack(first["id"], loop.rounds.served)}, *others]
    )


def _as_openai_would(refusal: Refused) -> Refused:
    """Its clients expect 400 for invalid input."""
    problem = refusal.problem
    return Refused(400, problem.detail, problem.errors) if problem.status == 422 else refusal
