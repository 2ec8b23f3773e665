"""Masks what a turn's request brings, and a model's reply, before anything else reads them."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from runjury_base.documents import JsonObject
from runjury_checks.transcripts import ToolCall
from runjury_grading.masker import Masker
from runjury_grading.masks import Masks
from runjury_models.chat.choice import Choice
from runjury_models.chat.completion import Completion
from runjury_models.chat.messages import function_of
from runjury_turns.long_texts import offload_if_long, weight_of, weight_of_calls
from runjury_turns.request import AgentResult, Exchange, TurnRequest

SomeChoice = TypeVar("SomeChoice", bound=Choice)
_UNSIGNED = ("content", "reasoning", "reasoning_content")
"""Of what a provider needs back. It refuses the other fields if they are changed, and only it is sent them."""


async def masked_step(request: TurnRequest, masks: Masks) -> TurnRequest:
    """The request for a step of a run, which brings its message and the earlier steps."""

    def mask() -> TurnRequest:
        history = [_masked_exchange(exchange, masks) for exchange in request.history]
        values = {name: masks.value(value, "instructions") for name, value in request.values.items()}
        return replace(request, message=masks.text(request.message, "message"), history=history, values=values)

    said = (text for exchange in request.history for text in (exchange.message, exchange.answer))
    return await offload_if_long(weight_of([request.message, *said]), mask)


def _masked_exchange(exchange: Exchange, masks: Masks) -> Exchange:
    """Its tools' results were masked when they came."""
    calls = [one.model_copy(update={"arguments": masks.value(one.arguments, "message")}) for one in exchange.tool_calls]
    message = masks.text(exchange.message, "message")
    masked = replace(exchange, message=message, answer=masks.text(exchange.answer, "message"), tool_calls=calls)
    # Its calls as the provider wrote them would bring the arguments back.
    return masked if calls == list(exchange.tool_calls) else Exchange(masked.message, masked.answer, calls)


async def masked_reply(reply: Completion, masks: Masks) -> Completion:
    if not (masks.reads("answer") or masks.reads("tool_calls") or reply.built_in_calls):
        return reply

    def mask() -> Completion:
        others = [_masked_choice(one, masks) for one in reply.others]
        made = [masks.call(call) for call in reply.built_in_calls]
        return replace(_masked_choice(reply, masks), others=others, built_in_calls=made)

    calls = [*reply.tool_calls, *reply.built_in_calls]
    return await offload_if_long(weight_of([reply.text, reply.reasoning]) + weight_of_calls(calls), mask)


def _masked_choice(choice: SomeChoice, masks: Masks) -> SomeChoice:
    preamble = choice.preamble
    text = choice.text
    if preamble:
        # A stream brought them as one text.
        preamble, text = masks.joined([preamble, text], "", "answer")
    wire = choice.wire
    echo = {name: masks.strings(value, "answer") if name in _UNSIGNED else value for name, value in wire.echo.items()}
    return replace(
        choice,
        text=masks.text(text, "answer"),
        preamble=preamble,
        reasoning=masks.text(choice.reasoning, "answer"),
        refusal=masks.text(choice.refusal, "answer"),
        annotations=masks.strings(choice.annotations, "answer"),
        tool_calls=[masks.call(call) for call in choice.tool_calls],
        wire=replace(wire, document=None, tool_calls=masks.strings(wire.tool_calls, "tool_calls"), echo=echo),
    )


async def masked_calls(reply: Completion, tools: Container[str], masker: Masker) -> Completion:
    """The reply, with only its calls of these tools masked."""

    def mask() -> Completion:
        calls = [masker.call(call) if call.name in tools else call for call in reply.tool_calls]
        wire = replace(reply.wire, tool_calls=masked_wire_calls(reply.wire.tool_calls, tools, masker))
        return replace(reply, tool_calls=calls, wire=wire)

    return await offload_if_long(weight_of_calls(reply.tool_calls), mask)


def masked_wire_calls(calls: Sequence[JsonObject], tools: Container[str], masker: Masker) -> list[JsonObject]:
    return [masker.strings(call, "tool_calls") if function_of(call)["name"] in tools else call for call in calls]


async def masked_report(result: AgentResult, masks: Masks) -> AgentResult:
    """What an endpoint said, and says that it did."""
    texts = [result.get("answer"), *result.get("context", ())]
    weight = weight_of(texts) + weight_of_calls(result.get("tool_calls"))
    return cast(AgentResult, await offload_if_long(weight, lambda: masks.fields(dict(result))))


async def masked_result(call: ToolCall, masks: Masks | None) -> ToolCall:
    if not (masks and masks.reads("tool_results")):
        return call
    return await offload_if_long(weight_of_calls([call]), lambda: masks.result(call))
