"""The steps of a guarded turn: `prepare`, `play` and `finish`, and then `checked_reply` for what the caller gets."""

from asyncio import to_thread
from collections.abc import Mapping
from dataclasses import replace

from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.models import ModelProtocol
from runjury_contracts.turns.chat import ChatRequest
from runjury_directory.client import Directory
from runjury_gateway.chat.preparer import PreparedTurn, TurnPreparer
from runjury_gateway.chat.recorder import OpenTurns, PendingCalls, TurnRecorder, event_of
from runjury_gateway.chat.wire import AgentFailed, CheckedReply
from runjury_gateway.storage import Storage
from runjury_judging.panel import Panel
from runjury_kit.service import Context
from runjury_models.chat.completion import Completion
from runjury_models.outbound import Outbound
from runjury_turns.guard.handover import divide
from runjury_turns.oversized import fit_event, shed_files
from runjury_turns.request import ReplyListener, ServedRounds


class ChatService:
    def __init__(self, context: Context, storage: Storage, directory: Directory, outbound: Outbound) -> None:
        for_turns = replace(context, db=storage.db)
        self._limits = context.settings.limits
        self._directory = directory
        self._outbound = outbound
        self.panel = Panel(context, outbound, directory)
        self.open_turns = OpenTurns(for_turns)
        self.recorder = TurnRecorder(context, storage, self.open_turns)
        self._preparer = TurnPreparer(for_turns, directory, self.open_turns, self.recorder)

    async def prepare(
        self, caller: Caller, asked: ChatRequest, protocol: ModelProtocol, headers: Mapping[str, str]
    ) -> PreparedTurn:
        """Raises Refused or Unavailable. A turn that has been prepared must be finished, whatever happens to it."""
        await self.recorder.ensure_ready()
        return await self._preparer.prepare(caller, asked, protocol, headers)

    async def play(self, prepared: PreparedTurn, listener: ReplyListener) -> None:
        async def admit() -> None:
            await self._directory.usable(prepared.owner.organization, prepared.guarded.turn.key)

        await prepared.guarded.play(self._outbound, self.panel, admit, listener)

    async def finish(self, prepared: PreparedTurn, reply: Completion | None) -> None:
        """Charge for the turn, and make it durable. Raises Unavailable."""
        guarded = prepared.guarded
        prepared.charge.settle_turn(guarded.turn)
        if prepared.judged_texts:
            await prepared.judged_texts.remember(guarded.inputs.learnt, prepared.known)
        organization = prepared.owner.organization
        turn = guarded.turn
        data = await guarded.recorded_without_stalling(self._limits)
        pending = None
        if reply and reply.tool_calls and not (turn.blocked_by or turn.error):
            held = None
            if guarded.handed_over:
                data, later = await divide(guarded, data)
                held = shed_files(event_of(organization, later), self._limits)
                if held.size > self._limits.max_event_bytes:
                    held = None
            digest, *_ = self.open_turns.digests_of(prepared.owner, turn.message or "", reply.wire.tool_calls[0])
            pending = PendingCalls(digest, held)
        await self.recorder.record(await fit_event(event_of(organization, data), self._limits, self.panel), pending)


async def checked_reply(prepared: PreparedTurn, listener: ReplyListener) -> CheckedReply:
    """Raises Refused for a turn that erred. An empty answer is passed on if nothing guards it, or a cap explains it."""
    turn = prepared.guarded.turn
    plan = prepared.guarded.plan
    loop = prepared.guarded.tool_loop
    reply = listener.completion
    if turn.error and not (reply and (reply.cut_off or not plan.guards_output)):
        raise AgentFailed(turn.error, listener.failure, plan, has_acted=bool(loop and loop.servers.reached))
    if turn.cut_off and plan.never_begun:
        # Finding the beginning of a match takes each rule through all of the text.
        checked = await to_thread(CheckedReply.of, turn, reply, plan)
    else:
        checked = CheckedReply.of(turn, reply, plan)
    if prepared.is_translated and checked.annotations:
        # Any other kind is known to one protocol alone.
        checked.annotations = [one for one in checked.annotations if one.get("type") == "url_citation"]
    if not (checked.tool_calls and reply):
        return checked
    # No provider insists on this field, and the caller has it. Sealing it in would only make the call's id long.
    echo = {} if reply.wire.echo == {"reasoning": checked.reasoning} else reply.wire.echo
    wire = replace(reply.wire, tool_calls=reply.wire.tool_calls[: len(checked.tool_calls)], echo=echo)
    served = loop.served if loop else ServedRounds()
    return replace(checked, tool_calls=prepared.sealer.seal_calls(checked.tool_calls, wire, served))
