"""A call of the guard route: decide one side of a turn, make that durable, and only then reply."""

from contextlib import suppress
from typing import NamedTuple

from runjury_base.documents import JsonObject
from runjury_base.ids import digest, new_id
from runjury_base.problems import Unavailable, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.guard import GuardReply, GuardRequest
from runjury_directory.client import Directory
from runjury_gateway.chat.judged_texts import judged_texts_for
from runjury_gateway.chat.preparer import payer_for, resolve_agent
from runjury_gateway.chat.recorder import TurnRecorder
from runjury_gateway.guard.decider import NO_MODEL, CallDecider, DecidedCall
from runjury_gateway.guard.domain import NOT_HELD, GuardCall, alone, is_anothers, own_record
from runjury_gateway.guard.request import Proxied
from runjury_gateway.guard.store import Joined, RelayedTurns
from runjury_judging.panel import Panel
from runjury_kit.service import Context
from runjury_kit.telemetry.traces import traceparent
from runjury_turns.guard.plan import GuardPlan, plan_of
from runjury_turns.guard.relayed import RelayedTurn
from runjury_turns.oversized import fit_event


class Guarded(NamedTuple):
    reply: GuardReply
    tools: list[JsonObject] | None
    """The definitions that came with the input, if they were masked."""


class GuardService:
    def __init__(self, context: Context, directory: Directory, panel: Panel, recorder: TurnRecorder) -> None:
        self._context = context
        self._limits = context.settings.limits
        self._directory = directory
        self._panel = panel
        self._recorder = recorder
        self.turns = RelayedTurns(context)

    async def guard(self, caller: Caller, asked: GuardRequest, proxied: Proxied | None = None) -> Guarded:
        """Raises Refused or Unavailable. No verdict rests on an earlier call's, so an id cannot earn a pass."""
        if "@" in asked.agent:
            raise invalid_field("agent", "takes no version here: the newest version's live checks apply")
        await self._recorder.ensure_ready()
        directory = self._directory
        organization = caller.organization
        resolved = await resolve_agent(directory, caller, asked.agent, ["agent"])
        agent = resolved.agent
        key = await payer_for(directory, caller, asked.key, resolved, ["key"])
        plan = plan_of(resolved.live)
        via_litellm = proxied is not None
        tools = proxied.tools if proxied else None
        if proxied:
            proxied.refuse_unguardable(plan)
        shared = digest(organization, agent.id, key, caller.person or "", asked.id) if asked.id else ""
        # LiteLLM sends a request's input once, and first.
        may_follow = shared and not (via_litellm and asked.where == "input")
        known = None
        if may_follow and await self._needs_the_turn(organization, key, asked, plan):
            known = await self.turns.find(shared)
        if known and is_anothers(known, asked.thread, asked.user):
            known = None
        decider = CallDecider(caller, asked, tools, via_litellm, resolved, plan, key, known, self._panel, self._limits)

        charge = await directory.charge(organization, key, agent.identifier, agent.draft, counted=known is None)
        charge.open(NO_MODEL, generates=False)
        joined = None
        try:
            if asked.where == "output":
                decided = await decider.on_output()
            else:
                decided = await decider.on_input(judged_texts_for(self._context, caller, resolved))
            joined = await self._record(await self._as_call(shared, asked, decided.guarded, via_litellm))
        finally:
            if joined and joined.is_first:
                charge.settle_turn(decided.guarded.turn)
            else:
                charge.void()
        if joined.was_not_held:
            return Guarded(GuardReply(action="block", reply=NOT_HELD, turn_id=joined.turn_id), None)
        return Guarded(_reply_to(decided, joined.turn_id), decided.tools)

    async def _needs_the_turn(self, organization: str, key_id: str, asked: GuardRequest, plan: GuardPlan) -> bool:
        """Rules on text do without it. A key's limit must not stop a turn that has been counted."""
        reads_more = plan.input_judges if asked.where == "input" else plan.release == "when_checked"
        key = await self._directory.key(organization, key_id)
        return bool(reads_more or key.monthly_limit or key.draws_on)

    async def _as_call(self, shared: str, asked: GuardRequest, guarded: RelayedTurn, via_litellm: bool) -> GuardCall:
        masks = guarded.masks if guarded.masks and guarded.masks.has_found else None
        record = await guarded.recorded_without_stalling(self._limits)
        data = own_record(
            record, asked.where, guarded.plan, has_input=asked.where == "input" or len(asked.messages) > 1
        )
        organization = guarded.checker.organization
        event = TurnRecorded(source="gateway", organization=organization, traceparent=traceparent(), data=data)
        event = await fit_event(event, self._limits, self._panel)
        return GuardCall(shared, asked.where, event, guarded.plan, masks, is_one_request=via_litellm)

    async def _record(self, call: GuardCall) -> Joined:
        """While the database is down, each call is a turn by itself."""
        event = call.event
        if call.digest:
            with suppress(Unavailable):
                return await self.turns.join(call)
            event = event.model_copy(update={"data": alone(call, new_id("TRN"))})
        await self._recorder.record(event)
        return Joined(event.data.turn.id, is_first=True)


def _reply_to(decided: DecidedCall, turn_id: str) -> GuardReply:
    turn = decided.guarded.turn
    if turn.blocked_by:
        return GuardReply(action="block", blocked_by=turn.blocked_by, reply=turn.answer, turn_id=turn_id)
    return GuardReply(action="mask" if decided.messages else "pass", messages=decided.messages, turn_id=turn_id)
