"""From a caller's request to a turn that is ready to play. Whatever is refused here has cost nothing."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.ids import new_id
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Location, Refused, errors_under, invalid, invalid_field
from runjury_base.thoughts import split_thinking
from runjury_billing.charges import Charge
from runjury_checks.transcripts import Remark
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion, split_version
from runjury_contracts.agents.models import Connection, ModelProtocol
from runjury_contracts.agents.resolved import ResolvedAgent, TrafficSplit
from runjury_contracts.billing.usage import counts_as_a_turn
from runjury_contracts.events.recorded import RecordedTurn
from runjury_contracts.turns.chat import ChatRequest
from runjury_contracts.turns.turns import Continued, successor_of
from runjury_directory.client import Directory
from runjury_gateway.chat.judged_texts import JudgedTexts, judged_texts_for
from runjury_gateway.chat.protocols.translation import Translation, refuse_built_in, without_signed_reasoning
from runjury_gateway.chat.recorder import OpenTurns, ResumedTurn, TurnRecorder, event_of
from runjury_gateway.chat.request import ChatMessages, masked_request, parameters_for, program_texts, refuse_unreadable
from runjury_gateway.chat.sealed_calls import CallOwner, CallSealer, UnsealedMessages
from runjury_gateway.rollouts import refused_turn, version_for
from runjury_grading.masks import Masks
from runjury_grading.message_parts import content_of
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_models.chat.messages import content_text
from runjury_turns.agents.reported import read_calls
from runjury_turns.agents.variables import CannotFill, fill_variables
from runjury_turns.guard.handover import take_over
from runjury_turns.guard.inputs import ChatInput, JudgedInput
from runjury_turns.guard.plan import GuardPlan, plan_of
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.request import TurnRequest

MOST_UNJUDGED = 200
"""Earlier turns in one request that a judge of the input has yet to read. Each costs a call."""


@dataclass(slots=True)
class PreparedTurn:
    asked: ChatRequest
    guarded: GuardedTurn
    owner: CallOwner
    sealer: CallSealer
    judged_texts: JudgedTexts | None
    known: JudgedInput
    """What the judges had already made of the texts in this request."""
    has_tools: bool
    """Whether the agent has tools of its own."""
    charge: Charge
    """It is open, and must be settled when the turn ends."""
    is_translated: bool
    """Whether the agent speaks another protocol than its caller."""
    seals_reasoning: bool
    """Whether signed reasoning reaches the model only in the id of a call, so that the reply has to be rebuilt."""


@dataclass(slots=True)
class _Accepted:
    """A request as one version takes it. Nothing has been drawn or resumed for it yet."""

    asked: ChatRequest
    resolved: ResolvedAgent
    plan: GuardPlan
    connection: Connection
    masks: Masks | None
    owner: CallOwner
    sealer: CallSealer
    judged_texts: JudgedTexts | None
    inputs: ChatInput
    parameters: JsonObject
    fields: dict[str, Any]
    is_translated: bool
    seals_reasoning: bool


class TurnPreparer:
    def __init__(self, context: Context, directory: Directory, open_turns: OpenTurns, recorder: TurnRecorder) -> None:
        self._context = context
        self._directory = directory
        self._open_turns = open_turns
        self._recorder = recorder

    async def prepare(
        self, caller: Caller, asked: ChatRequest, protocol: ModelProtocol, headers: Mapping[str, str]
    ) -> PreparedTurn:
        """`protocol` is the caller's, and `headers` go on to a model that speaks it too."""
        options = asked.runjury
        messages = ChatMessages(asked.messages, self._context.settings.limits)
        resolved = await resolve_agent(self._directory, caller, asked.model, ["model"], options.model)
        key = await payer_for(self._directory, caller, options.key, resolved, ["runjury", "key"])
        if resolved.split:
            return await self._prepare_in_rollout(caller, asked, protocol, headers, key, resolved.agent, resolved.split)
        accepted = await self._accept(caller, asked, messages, protocol, key, resolved)
        resumed = await self._resume(accepted)
        try:
            return await self._open(caller, accepted, resumed, new_id("TRN"), headers)
        except Exception:
            await self._open_turns.put_back(resumed)
            raise

    async def _prepare_in_rollout(
        self,
        caller: Caller,
        asked: ChatRequest,
        protocol: ModelProtocol,
        headers: Mapping[str, str],
        key: str,
        agent: AgentVersion,
        split: TrafficSplit,
    ) -> PreparedTurn:
        """A request that only the candidate refuses is recorded as its error, or the verdict would not see it."""
        options = asked.runjury

        async def accepted_by(version: int) -> _Accepted:
            resolved = await self._directory.agent(caller.organization, agent.id, version, options.model)
            messages = ChatMessages(asked.messages, self._context.settings.limits)
            return await self._accept(caller, asked, messages, protocol, key, resolved)

        turn_id = new_id("TRN")
        version = version_for(split, options.thread, asked.user, turn_id)
        try:
            accepted = await accepted_by(version)
        except Refused as refusal:
            # The request may go on with a tool loop that the other version has.
            try:
                accepted = await accepted_by(split.stable if version == split.candidate else split.candidate)
            except Refused:
                raise refusal from None
        if resumed := await self._resume(accepted):
            version = version_for(split, options.thread, asked.user, resumed.continues.first)
        try:
            if accepted.resolved.agent.version != version:
                accepted = await accepted_by(version)
            accepted.fields["rollout"] = split.rollout
            return await self._open(caller, accepted, resumed, turn_id, headers)
        except Exception as error:
            await self._open_turns.put_back(resumed)
            if isinstance(error, Refused) and version == split.candidate:
                with suppress(Refused):
                    (await self._charge(await accepted_by(split.stable), None)).void()
                    turn = refused_turn(turn_id, agent.identifier, split, key, asked, error)
                    await self._recorder.record(event_of(caller.organization, RecordedTurn(turn=turn)))
            raise

    async def _accept(
        self,
        caller: Caller,
        asked: ChatRequest,
        messages: ChatMessages,
        protocol: ModelProtocol,
        key: str,
        resolved: ResolvedAgent,
    ) -> _Accepted:
        as_sent = asked
        organization = caller.organization
        options = asked.runjury
        limits = self._context.settings.limits
        plan = plan_of(resolved.live)
        _refuse_unplayable(asked, messages, resolved, plan)
        connection = await self._directory.connection_of(organization, resolved, None)
        is_translated = connection.protocol != protocol
        seals_reasoning = protocol != "chat" and plan.needs_all_input is not None
        if is_translated:
            asked = Translation(resolved, connection.protocol).of(asked)
        elif protocol != "chat":
            _refuse_unchecked(asked, resolved, plan)
            asked = without_signed_reasoning(asked) if seals_reasoning else asked
        if asked is not as_sent and asked.messages != as_sent.messages:
            messages = ChatMessages(asked.messages, limits)
        masks = Masks.of(plan.checks) if plan.masks else None
        if masks and plan.masking_input:
            asked, messages = await masked_request(asked, messages, masks, organization, plan)

        user = asked.user or None
        owner = CallOwner(organization=organization, agent=resolved.agent.id, key=key, user=user, thread=options.thread)
        sealer = CallSealer(self._context.keyring, owner, limits)
        unsealed = sealer.unseal(messages.current.messages, needed=True)
        messages.current.for_the_model = unsealed.messages
        if asked.model_extra and (prediction := content_of({"content": asked.model_extra.get("prediction")})):
            messages.current.attachments.append(prediction)
        judged_texts = judged_texts_for(self._context, caller, resolved)
        inputs = await chat_input(asked, messages, resolved, plan, judged_texts, sealer)
        parameters = parameters_for(asked, resolved.model)
        fields = turn_fields(caller, messages, unsealed, parameters, limits)
        return _Accepted(
            asked,
            resolved,
            plan,
            connection,
            masks,
            owner,
            sealer,
            judged_texts,
            inputs,
            parameters,
            fields,
            is_translated,
            seals_reasoning,
        )

    async def _resume(self, accepted: _Accepted) -> ResumedTurn | None:
        rounds = [*accepted.inputs.earlier, accepted.inputs.current]
        must_call = accepted.parameters.get("tool_choice") not in (None, "auto", "none")
        return await self._open_turns.resume(accepted.owner, rounds, must_call=must_call)

    async def _charge(self, accepted: _Accepted, continues: Continued | None) -> Charge:
        owner = accepted.owner
        agent = accepted.resolved.agent
        counted = counts_as_a_turn(continues)
        charge = await self._directory.charge(
            owner.organization, owner.key, agent.identifier, agent.draft, counted=counted
        )
        charge.open(accepted.connection, generates=True)
        return charge

    async def _open(
        self,
        caller: Caller,
        accepted: _Accepted,
        resumed: ResumedTurn | None,
        new_turn: str,
        headers: Mapping[str, str],
    ) -> PreparedTurn:
        """`new_turn` is the turn's id, unless it goes on with a tool loop."""
        resolved = accepted.resolved
        options = accepted.asked.runjury
        current = accepted.inputs.current
        continues = resumed.continues if resumed else None
        charge = await self._charge(accepted, continues)
        turn_id = successor_of(continues.previous) if continues else new_turn
        request = TurnRequest(
            id=turn_id,
            origin="try" if caller.person else "live",
            draft=resolved.agent.draft,
            agent=resolved.agent,
            model=resolved.model,
            connection=accepted.connection,
            key=accepted.owner.key,
            thread=options.thread or turn_id,
            message=current.text,
            values=options.values,
            user=accepted.owner.user,
            release=options.release,
            parameters=accepted.parameters,
            headers={} if accepted.is_translated else headers,
            current=current.for_the_model,
            masks=accepted.masks,
            answer_tools=options.answer_tools,
            connection_to=partial(self._directory.connection_to, caller.organization, run=None),
        )
        fields = {**accepted.fields, "continues": continues}
        guarded = GuardedTurn(caller.organization, request, accepted.plan, None, fields, accepted.inputs)
        if resumed and resumed.held:
            take_over(guarded, resumed.held.data)
        return PreparedTurn(
            accepted.asked,
            guarded,
            accepted.owner,
            accepted.sealer,
            accepted.judged_texts,
            accepted.inputs.known,
            bool(resolved.agent.tools),
            charge,
            accepted.is_translated,
            accepted.seals_reasoning,
        )


async def resolve_agent(
    directory: Directory, caller: Caller, reference: str, field: Location, model: str | None = None
) -> ResolvedAgent:
    """`reference` may name a version, and is what the request has under `field`."""
    agent, version = split_version(reference)
    if not caller.reaches(agent):
        # It may be a permanent id. If not, the refusal is the same whether or not the agent exists.
        with suppress(Refused):
            agent = (await directory.agent(caller.organization, agent)).agent.identifier
        caller.require_agent(agent, field)
    with errors_under("runjury"):
        return await directory.agent(caller.organization, agent, version, model, caller.sees_drafts)


async def payer_for(
    directory: Directory, caller: Caller, named: str | None, resolved: ResolvedAgent, field: Location
) -> str:
    key_id = await directory.payer(caller, named, resolved.agent.identifier, field=field)
    if caller.person:
        key = await directory.key(caller.organization, key_id)
        if "turns" not in key.scopes:
            raise invalid(FieldError.at(field, "names a key without the scope 'turns'"))
        await directory.pace(key)
    return key_id


def _refuse_unplayable(asked: ChatRequest, messages: ChatMessages, resolved: ResolvedAgent, plan: GuardPlan) -> None:
    name = resolved.agent.identifier
    if resolved.agent.form == "observed":
        raise invalid_field("model", f"the agent {name!r} is only observed: it has no model, prompt or endpoint")
    if not (resolved.model or resolved.agent.endpoint):
        raise invalid(FieldError.at(["runjury", "model"], f"is required, because the agent {name!r} names none"))
    if plan.guards_output:
        refuse_unreadable(asked, "while a live check blocks or masks output, as it would let text past it")
    elif resolved.agent.tools:
        refuse_unreadable(asked, "for an agent with tools, whose loop follows one reply in text")
    if guarding := plan.needs_all_input:
        messages.refuse_unread(guarding)
    try:
        fill_variables(resolved.agent, asked.runjury.values, asked.user, now())
    except CannotFill as error:
        raise invalid(FieldError.at(["runjury", "values"], str(error))) from None


def _refuse_unchecked(asked: ChatRequest, resolved: ResolvedAgent, plan: GuardPlan) -> None:
    if plan.guards_output or plan.blocking_input or plan.masks:
        refuse_built_in(asked, "while a live check blocks or masks, as it would let text past it")
    elif resolved.agent.tools:
        refuse_built_in(asked, "for an agent with tools, whose loop follows only calls of functions")


async def chat_input(
    asked: ChatRequest,
    messages: ChatMessages,
    resolved: ResolvedAgent,
    plan: GuardPlan,
    judged_texts: JudgedTexts | None,
    sealer: CallSealer | None = None,
) -> ChatInput:
    # A hash misses what was refused during an outage, or is resent in other words. The reply that it got does not.
    earlier = messages.history(resolved.agent.fallback_reply if plan.blocking_input else None)
    for round_ in earlier:
        round_.for_the_model = sealer.unseal(round_.messages, needed=False).messages if sealer else round_.messages
    known = await judged_texts.recall([*earlier, messages.current]) if judged_texts else JudgedInput()
    if plan.input_judges and sum(bool(known.unjudged(round_)) for round_ in earlier) > MOST_UNJUDGED:
        raise invalid_field("messages", f"hold more than {MOST_UNJUDGED} earlier turns that no judge has read")
    setup = program_texts(asked) if plan.reads_instructions else ()
    return ChatInput(messages.current, earlier, setup, known, messages.unmasked)


def turn_fields(
    caller: Caller, messages: ChatMessages, current: UnsealedMessages, parameters: JsonObject, limits: Limits
) -> dict[str, Any]:
    """The fields of the turn's record that come from the request itself."""
    try:
        calls = read_calls(current.reported, limits.max_depth)
    except ValueError:
        raise invalid_field("messages", "a tool call in them has no function name") from None
    tools = parameters.get("tools")
    if tools is not None and not (isinstance(tools, list) and all(isinstance(tool, dict) for tool in tools)):
        raise invalid_field("tools", "must be a list of tool definitions")
    beside_calls = (content_text(message.get("content")) for message in current.messages if message.get("tool_calls"))
    asides = (split_thinking(text).answer for text in beside_calls)
    return {
        "tool_calls": calls or None,
        "tool_searches": current.searches or None,
        "remarks": [Remark(kind="aside", text=text) for text in asides if text.strip()],
        "tools": tools,
        "instructions": messages.instructions,
        "attachments": messages.current.attachments,
        "unread": messages.unread,
        "metadata": {"person": caller.person} if caller.person else {},
    }
