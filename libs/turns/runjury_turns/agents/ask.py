"""Begins a turn and asks its agent once, with no check: a model by a chat call, its endpoint or its function."""

from collections.abc import Iterator, Mapping
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.text import text_or_empty
from runjury_checks.transcripts import Remark
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.turns.chat import is_providers_fault
from runjury_contracts.turns.turns import ModelCall, Turn
from runjury_kit.telemetry.traces import traceparent
from runjury_models.chat.call import chat, parameters_as_sent
from runjury_models.chat.completion import Completion
from runjury_models.chat.messages import is_instruction, with_prompt
from runjury_models.outbound import Admit, CallFailed, Outbound
from runjury_turns.agents.endpoint import ask_endpoint
from runjury_turns.agents.function import ask_function
from runjury_turns.agents.recorded_messages import as_message, new_messages
from runjury_turns.agents.variables import CannotFill, FilledVariables, fill_text, fill_variables
from runjury_turns.masking import masked_reply
from runjury_turns.request import AgentResult, ReplyListener, TurnRequest


async def ask_model(
    request: TurnRequest,
    model: PinnedModel,
    filled: FilledVariables,
    outbound: Outbound,
    admit: Admit,
    headers: Mapping[str, str],
    listener: ReplyListener,
) -> AgentResult:
    prompt = request.agent.prompt
    instructions = (prompt and fill_text(prompt, filled.written)) or None
    messages = with_prompt(instructions, request.messages())
    parameters = request.model_parameters
    if request.user:
        parameters = {**parameters, "user": request.user}
    new = new_messages(request.this_turn(), request.recorded, outbound.limits.max_depth)
    if instructions:
        # A caller's own have joined the prompt.
        new = [message for message in new if not is_instruction(message)]

    asked_at = request.offset_of()

    def sent(duration_ms: int) -> JsonObject:
        adapted = parameters_as_sent(outbound, request.connection, model.name, parameters)
        adapted.pop("tools", None)
        return {
            "model": model.name,
            "parameters": adapted,
            "earlier_messages": len(messages) - len(new),
            "messages": new,
            # Later than `asked_at` after a wait for a limit. Rounding must not put it before the call that came first.
            "offset_ms": max(asked_at, request.offset_of(duration_ms)),
            "duration_ms": duration_ms,
        }

    listener.completion = listener.failure = None
    try:
        reply = await chat(
            outbound,
            request.connection,
            model.name,
            messages,
            parameters,
            admit=admit,
            headers={**request.headers, **headers},
            on_deltas=listener.on_deltas,
        )
    except CallFailed as failure:
        listener.failure = failure
        return AgentResult(
            instructions=instructions,
            error=str(failure),
            outage=failure.outage,
            model_calls=[ModelCall(**sent(failure.duration_ms))],
            duration_ms=failure.duration_ms,
        )
    if request.masks:
        listener.unmasked = reply
        reply = await masked_reply(reply, request.masks)
    listener.completion = reply
    call = ModelCall(
        **sent(reply.duration_ms),
        reply=as_message(reply),
        finish_reason=reply.finish_reason,
        usage=reply.usage,
    )
    result = result_of(reply, request.attempt)
    result["instructions"] = instructions
    result["model_calls"] = [call]
    result["outage"] = is_providers_fault(reply.finish_reason)
    return result


def result_of(reply: Completion, attempt: int = 1) -> AgentResult:
    """What a model's reply, whole or begun, adds to its turn."""
    result = AgentResult(
        tool_calls=reply.tool_calls,
        remarks=[remark.model_copy(update={"attempt": attempt}) for remark in _remarks(reply)],
        cut_off=reply.cut_off,
        usage=reply.usage,
        duration_ms=reply.duration_ms,
    )
    if reply.text.strip():
        result["answer"] = reply.text
    elif reply.tool_calls:
        result["answer"] = ""
    else:
        result["error"] = _why_blank(reply)
    return result


def _remarks(reply: Completion) -> Iterator[Remark]:
    for choice in (reply, *reply.others):
        if choice is not reply:
            if choice.text:
                yield Remark(kind="choice", text=choice.text)
            for call in choice.tool_calls:
                yield Remark(kind="choice", text=text_or_empty(call.arguments), tool=call.name)
        if choice.refusal and choice.content:
            yield Remark(kind="aside", text=choice.refusal)
        for annotation in choice.annotations:
            yield Remark(kind="annotation", text=text_or_empty(annotation))


def _why_blank(reply: Completion) -> str:
    if reply.cut_off == "length":
        return "The model reached its token cap before it gave an answer: raise max_tokens or max_completion_tokens"
    if reply.cut_off == "content_filter":
        return "The provider's content filter withheld the answer"
    if reply.cut_off:
        return "The reply was cut off before it held an answer"
    if reply.reasoning.strip():
        return "The model gave an empty answer: its reply held only reasoning"
    return "The model gave an empty answer"


def begin_turn(request: TurnRequest, **known: Any) -> Turn:
    """What is known of a turn before its agent is asked."""
    return Turn(
        id=request.id,
        time=request.time,
        origin=request.origin,
        draft=request.draft,
        agent=request.agent.identifier,
        agent_version=request.agent.version,
        release=request.release,
        key=request.key,
        thread=request.thread,
        user=request.user,
        message=request.message,
        attempts=0,
        **known,
    )


async def ask_agent(request: TurnRequest, outbound: Outbound, admit: Admit, listener: ReplyListener) -> AgentResult:
    """Ask once, with no check. Raises only what `admit` raises: the fault of the agent or of a value is an `error`."""
    agent = request.agent
    number = request.number or request.attempt
    headers = call_headers(request, request.id if number == 1 else f"{request.id}-{number}")
    try:
        filled = fill_variables(agent, request.values, request.user, request.time)
        if agent.endpoint:
            result = await ask_endpoint(request, agent.endpoint, filled, outbound, admit, headers)
        elif request.function:
            result = await ask_function(request, request.function, filled, admit, outbound.limits.max_depth)
        elif request.model:
            result = await ask_model(request, request.model, filled, outbound, admit, headers, listener)
        else:
            result = {"error": f"The agent {agent.identifier!r} has no model or endpoint to call"}
    except CannotFill as error:
        return {"error": str(error)}
    result["values"] = filled.typed
    return result


def call_headers(request: TurnRequest, idempotency_key: str | None) -> dict[str, str]:
    headers = {"Idempotency-Key": idempotency_key, "Runjury-Run": request.run, "traceparent": traceparent()}
    return {name: value for name, value in headers.items() if value}
