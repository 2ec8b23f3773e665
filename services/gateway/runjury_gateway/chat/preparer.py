"""From a caller's request to a turn that is ready to play. Whatever is refused here has cost nothing."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from runjury_base.documents import JsonObject
from runjury_base.field_errors import explain
from runjury_base.ids import new_id
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Refused, errors_under, invalid, invalid_field
from runjury_billing.charges import Charge
from runjury_checks.message_parts import content_of
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import split_version
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.billing.usage import counts_as_a_turn
from runjury_contracts.turns.chat import ChatRequest
from runjury_contracts.turns.thoughts import split_thinking
from runjury_contracts.turns.turns import Remark, successor_of
from runjury_directory.client import Directory
from runjury_gateway.chat.judged_texts import JudgedTexts
from runjury_gateway.chat.open_turns import OpenTurns
from runjury_gateway.chat.request import ChatMessages, parameters_for, refuse_unreadable
from runjury_gateway.chat.sealed_calls import CallOwner, CallSealer, UnsealedMessages
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_models.messages import content_text
from runjury_turns.guard.handover import take_over
from runjury_turns.guard.inputs import Brought, Verdicts
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.reported_calls import read_calls
from runjury_turns.request import TurnRequest
from runjury_turns.templates import CannotFill, as_text
from runjury_turns.variables import fill_variables

MOST_UNJUDGED = 200
"""Earlier turns in one request that a judge of the input has yet to read. Each costs a call."""


@dataclass(frozen=True)
class PreparedTurn:
    asked: ChatRequest
    guarded: GuardedTurn
    owner: CallOwner
    carrier: CallSealer
    memory: JudgedTexts | None
    known: Verdicts
    has_tools: bool
    """The agent has tools of its own."""
    tab: Charge
    """It is open, and has to be settled."""


def read_request(document: Any) -> ChatRequest:
    try:
        return ChatRequest.model_validate(document)
    except ValidationError as failure:
        raise invalid(*(explain(error, ChatRequest) for error in failure.errors())) from None


class TurnPreparer:
    def __init__(self, context: Context, directory: Directory, open_turns: OpenTurns) -> None:
        self._context = context
        self._directory = directory
        self._open_turns = open_turns

    async def prepare(self, caller: Caller, asked: ChatRequest, database_is_up: bool) -> PreparedTurn:
        """Raises Refused or Unavailable."""
        directory = self._directory
        organization = caller.organization
        options = asked.runjury
        limits = self._context.settings.limits
        conversation = ChatMessages(asked.messages, limits)
        cast = await _cast(directory, caller, asked)
        key = await _payer(directory, caller, options.key, cast)
        plan = GuardPlan(cast.live)
        _refuse_misfits(asked, conversation, cast, plan)

        user = asked.user or None
        owner = CallOwner(organization=organization, agent=cast.agent.id, key=key, user=user, thread=options.thread)
        carrier = CallSealer(self._context.keyring, owner, limits)
        unpacked = carrier.unpack(conversation.current.messages, needed=True)
        conversation.current.for_the_model = unpacked.messages
        if prediction := content_of({"content": (asked.model_extra or {}).get("prediction")}):
            conversation.current.attachments.append(prediction)
        memory = self._memory(caller, cast, plan) if database_is_up else None
        brought = await _brought(asked, conversation, cast, plan, carrier, memory)
        parameters = parameters_for(asked, cast.model)
        known = _known(caller, conversation, unpacked, parameters, limits)
        connection = await directory.connection_of(organization, cast, None)

        rounds = [*brought.earlier, brought.current]
        must_call = parameters.get("tool_choice") not in (None, "auto", "none")
        taken = await self._open_turns.take_up(owner, rounds, must_call=must_call) if database_is_up else None
        continues = taken.continues if taken else None
        try:
            counted = counts_as_a_turn(continues)
            tab = await directory.tab(organization, key, cast.agent.identifier, cast.agent.draft, counted=counted)
            tab.open(connection, generates=True)
        except Exception:
            if taken:
                await self._open_turns.put_back(taken)
            raise
        turn_id = successor_of(continues.previous) if continues else new_id("TRN")
        request = TurnRequest(
            id=turn_id,
            origin="try" if caller.person else "live",
            draft=cast.agent.draft,
            agent=cast.agent,
            model=cast.model,
            connection=connection,
            key=key,
            thread=options.thread or turn_id,
            message=conversation.current.text,
            values=options.values,
            user=user,
            release=options.release,
            parameters=parameters,
            current=unpacked.messages,
            answer_tools=options.answer_tools,
            connection_to=partial(directory.connection_to, organization, run=None),
        )
        guarded = GuardedTurn(organization, request, plan, known={**known, "continues": continues}, brought=brought)
        if taken and taken.held:
            take_over(guarded, taken.held.data)
        return PreparedTurn(asked, guarded, owner, carrier, memory, brought.known, bool(cast.agent.tools), tab)

    def _memory(self, caller: Caller, cast: ResolvedAgent, plan: GuardPlan) -> JudgedTexts | None:
        if not plan.input_judges:
            return None
        # What a try is refused, perhaps by a draft, must not change what real callers' histories may hold.
        agent = f"{cast.agent.identifier} tried" if caller.person else cast.agent.identifier
        return JudgedTexts(self._context, caller.organization, agent, plan.input_judges)


async def _cast(directory: Directory, caller: Caller, asked: ChatRequest) -> ResolvedAgent:
    agent, version = split_version(asked.model)
    if not caller.reaches(agent):
        # It may be a permanent id. If not, the refusal is the same whether or not the agent exists.
        with suppress(Refused):
            agent = (await directory.cast(caller.organization, agent)).agent.identifier
        caller.require_agent(agent, ["model"])
    with errors_under("runjury"):
        return await directory.cast(caller.organization, agent, version, asked.runjury.model, caller.sees_drafts)


async def _payer(directory: Directory, caller: Caller, named: str | None, cast: ResolvedAgent) -> str:
    field = ["runjury", "key"]
    key_id = await directory.payer(caller, named, cast.agent.identifier, field=field)
    if caller.person:
        key = await directory.key(caller.organization, key_id)
        if "turns" not in key.scopes:
            raise invalid(FieldError.at(field, "names a key without the scope 'turns'"))
        await directory.pace(key)
    return key_id


def _refuse_misfits(asked: ChatRequest, conversation: ChatMessages, cast: ResolvedAgent, plan: GuardPlan) -> None:
    name = cast.agent.identifier
    if cast.agent.form == "observed":
        raise invalid_field("model", f"the agent {name!r} is only observed: it has no model, prompt or endpoint")
    if not (cast.model or cast.agent.endpoint):
        raise invalid(FieldError.at(["runjury", "model"], f"is required, because the agent {name!r} names none"))
    if plan.blocking_output:
        refuse_unreadable(asked, "while a live check blocks output, as it would let text past it")
    elif cast.agent.tools:
        refuse_unreadable(asked, "for an agent with tools, whose loop follows one reply in text")
    if guarding := plan.needs_all_input:
        conversation.refuse_unread(guarding)
    try:
        fill_variables(cast.agent, asked.runjury.values, asked.user, now())
    except CannotFill as error:
        raise invalid(FieldError.at(["runjury", "values"], str(error))) from None


async def _brought(
    asked: ChatRequest,
    conversation: ChatMessages,
    cast: ResolvedAgent,
    plan: GuardPlan,
    carrier: CallSealer,
    memory: JudgedTexts | None,
) -> Brought:
    # A hash misses what was refused during an outage, or is resent in other words. The reply that it got does not.
    earlier = conversation.history(cast.agent.fallback_reply if plan.blocking_input else None)
    for round_ in earlier:
        round_.for_the_model = carrier.unpack(round_.messages, needed=False).messages
    known = await memory.recall([*earlier, conversation.current]) if memory else Verdicts()
    if plan.input_judges and sum(bool(known.unjudged(round_)) for round_ in earlier) > MOST_UNJUDGED:
        raise invalid_field("messages", f"hold more than {MOST_UNJUDGED} earlier turns that no judge has read")
    return Brought(conversation.current, earlier, _setup(asked) if plan.reads_instructions else (), known)


def _setup(asked: ChatRequest) -> list[JsonObject]:
    """What else a caller's program tells the model: tool definitions, a schema, the values of variables."""
    parameters = asked.model_extra or {}
    given = (*(value for value in parameters.values() if isinstance(value, dict | list)), asked.runjury.values)
    return [{"role": "system", "content": as_text(value)} for value in given if value]


def _known(
    caller: Caller, conversation: ChatMessages, current: UnsealedMessages, parameters: JsonObject, limits: Limits
) -> dict[str, Any]:
    """What the caller itself brought to the turn."""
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
        "instructions": conversation.instructions,
        "attachments": conversation.current.attachments,
        "unread": conversation.unread,
        "metadata": {"person": caller.person} if caller.person else {},
    }
