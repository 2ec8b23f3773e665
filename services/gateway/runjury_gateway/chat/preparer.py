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
from runjury_contracts.agents.agents import split_version
from runjury_contracts.agents.models import ModelProtocol
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.billing.usage import counts_as_a_turn
from runjury_contracts.turns.chat import ChatRequest
from runjury_contracts.turns.turns import successor_of
from runjury_directory.client import Directory
from runjury_gateway.chat.judged_texts import JudgedTexts, judged_texts_for
from runjury_gateway.chat.protocols.translation import Translation, refuse_built_in, without_signed_reasoning
from runjury_gateway.chat.recorder import OpenTurns
from runjury_gateway.chat.request import ChatMessages, masked_request, parameters_for, program_texts, refuse_unreadable
from runjury_gateway.chat.sealed_calls import CallOwner, CallSealer, UnsealedMessages
from runjury_gateway.rollouts import version_for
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


class TurnPreparer:
    def __init__(self, context: Context, directory: Directory, open_turns: OpenTurns) -> None:
        self._context = context
        self._directory = directory
        self._open_turns = open_turns

    async def prepare(
        self,
        caller: Caller,
        asked: ChatRequest,
        protocol: ModelProtocol,
        headers: Mapping[str, str],
        first: str = "",
    ) -> PreparedTurn:
        """`protocol` is the caller's, and `headers` go on to a model that speaks it too.

        `first` is the id of the first record of the tool loop that the request goes on with, once that is known.
        """
        first = first or new_id("TRN")
        as_sent = asked
        directory = self._directory
        organization = caller.organization
        options = asked.runjury
        limits = self._context.settings.limits
        messages = ChatMessages(asked.messages, limits)
        resolved = await resolve_agent(directory, caller, asked.model, ["model"], options.model)
        if split := resolved.split:
            version = version_for(split, options.thread, asked.user, first)
            resolved = await directory.agent(organization, resolved.agent.id, version, options.model)
        key = await payer_for(directory, caller, options.key, resolved, ["runjury", "key"])
        plan = plan_of(resolved.live)
        _refuse_unplayable(asked, messages, resolved, plan)
        connection = await directory.connection_of(organization, resolved, None)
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
        fields["rollout"] = split and split.rollout

        rounds = [*inputs.earlier, inputs.current]
        must_call = parameters.get("tool_choice") not in (None, "auto", "none")
        resumed = await self._open_turns.resume(owner, rounds, must_call=must_call)
        if split and resumed and version != version_for(split, options.thread, user, resumed.continues.first):
            await self._open_turns.put_back(resumed)
            return await self.prepare(caller, as_sent, protocol, headers, resumed.continues.first)
        continues = resumed.continues if resumed else None
        try:
            counted = counts_as_a_turn(continues)
            charge = await directory.charge(
                organization, key, resolved.agent.identifier, resolved.agent.draft, counted=counted
            )
            charge.open(connection, generates=True)
        except Exception:
            if resumed:
                await self._open_turns.put_back(resumed)
            raise
        turn_id = successor_of(continues.previous) if continues else first
        request = TurnRequest(
            id=turn_id,
            origin="try" if caller.person else "live",
            draft=resolved.agent.draft,
            agent=resolved.agent,
            model=resolved.model,
            connection=connection,
            key=key,
            thread=options.thread or turn_id,
            message=messages.current.text,
            values=asked.runjury.values,
            user=user,
            release=options.release,
            parameters=parameters,
            headers={} if is_translated else headers,
            current=unsealed.messages,
            masks=masks,
            answer_tools=options.answer_tools,
            connection_to=partial(directory.connection_to, organization, run=None),
        )
        guarded = GuardedTurn(organization, request, plan, None, {**fields, "continues": continues}, inputs)
        if resumed and resumed.held:
            take_over(guarded, resumed.held.data)
        return PreparedTurn(
            asked,
            guarded,
            owner,
            sealer,
            judged_texts,
            inputs.known,
            bool(resolved.agent.tools),
            charge,
            is_translated,
            seals_reasoning,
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
