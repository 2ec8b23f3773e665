"""One chat call to a model agent, and its record."""

from collections.abc import Iterator, Mapping

from runjury_base.documents import JsonObject
from runjury_base.text import text_or_empty
from runjury_checks.transcripts import Remark
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.turns.chat import is_providers_fault
from runjury_contracts.turns.turns import ModelCall
from runjury_models.chat.call import chat, parameters_as_sent
from runjury_models.chat.completion import Completion
from runjury_models.chat.messages import is_instruction, with_prompt
from runjury_models.outbound import Admit, CallFailed, Outbound
from runjury_turns.agents.variables import FilledVariables, fill_text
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
    instructions = fill_text(request.agent.prompt or "", filled.written) or None
    messages = with_prompt(instructions, request.messages())
    parameters = request.model_parameters
    if request.user:
        parameters = {**parameters, "user": request.user}
    unrecorded = request.this_turn()[request.recorded :]
    merged = sum(map(is_instruction, unrecorded)) if instructions else 0

    def sent() -> JsonObject:
        adapted = parameters_as_sent(outbound, request.connection, model.name, parameters)
        return {
            "model": model.name,
            "parameters": {name: value for name, value in adapted.items() if name != "tools"},
            "earlier_messages": len(messages) + merged - len(unrecorded),
            "messages": unrecorded,
        }

    listener.completion = listener.failure = None
    try:
        reply = listener.completion = await chat(
            outbound,
            request.connection,
            model.name,
            messages,
            parameters,
            admit=admit,
            headers=headers,
            on_delta=listener.on_delta,
        )
    except CallFailed as failure:
        listener.failure = failure
        return AgentResult(
            instructions=instructions,
            error=str(failure),
            outage=failure.outage,
            model_calls=[ModelCall(**sent(), duration_ms=failure.duration_ms)],
            duration_ms=failure.duration_ms,
        )
    call = ModelCall(
        **sent(),
        reply=_as_message(reply),
        finish_reason=reply.finish_reason,
        usage=reply.usage,
        duration_ms=reply.duration_ms,
    )
    outage = is_providers_fault(reply.finish_reason)
    return {**result_of(reply, request.attempt), "instructions": instructions, "model_calls": [call], "outage": outage}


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


def _as_message(reply: Completion) -> JsonObject:
    message: JsonObject = {"role": "assistant", "content": reply.content}
    if reply.refusal:
        message["refusal"] = reply.refusal
    if reply.reasoning:
        message["reasoning"] = reply.reasoning
    if reply.tool_calls:
        # `extra_content` is the provider's note to itself, and of no use in the record.
        message["tool_calls"] = [
            {name: part for name, part in call.items() if name != "extra_content"} for call in reply.wire.tool_calls
        ]
    return message
