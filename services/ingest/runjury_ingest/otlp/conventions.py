"""Reads a span by the OpenTelemetry GenAI conventions, OpenInference or OpenLLMetry. One trace may mix them."""

from typing import Any

from runjury_base.documents import JsonObject
from runjury_contracts.turns.finish_reasons import cut_off_by
from runjury_contracts.turns.turns import CutOff, ToolCall, Usage
from runjury_ingest.otlp import indexed, values
from runjury_ingest.otlp.messages import (
    Said,
    objects,
    parsed,
    read_choices,
    read_input,
    read_messages,
    read_output,
    revealed,
    text_of,
)
from runjury_ingest.otlp.spans import CONTAINERS, Kind, RawSpan, Span
from runjury_turns.templates import as_text

PREFIXES = (
    *("gen_ai.", "llm.", "traceloop.", "openinference.", "input.", "output.", "tool.", "tool_call.", "retrieval."),
    *("agent.", "session.", "user.", "enduser.", "error.", "service.", "runjury."),
)
"""No other attribute is read."""
CONTENT_KEYS = (
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "gen_ai.system_instructions",
    "gen_ai.tool.definitions",
)
"""These may be on an event of the span instead."""

_KIND_KEYS = ("gen_ai.operation.name", "openinference.span.kind", "traceloop.span.kind", "llm.request.type")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("invoke_agent", "agent"), "agent"),
    **dict.fromkeys(("invoke_workflow", "workflow"), "workflow"),
    **dict.fromkeys(("chain", "task"), "chain"),
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "llm"), "model"),
    **dict.fromkeys(("execute_tool", "tool"), "tool"),
    "retriever": "retriever",
}
_ASSOCIATED = "traceloop.association.properties."
_THREAD = ("gen_ai.conversation.id", "session.id", f"{_ASSOCIATED}session_id", f"{_ASSOCIATED}thread_id")
_USER = ("user.id", "enduser.id", f"{_ASSOCIATED}user_id")
_FINISH_REASONS = (
    *("gen_ai.response.finish_reasons", "gen_ai.response.finish_reason", "gen_ai.response.stop_reason"),
    *("llm.finish_reason", "llm.response.finish_reason", "llm.response.stop_reason"),
)
_INPUT_TOKENS = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
_OUTPUT_TOKENS = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")


def read_span(raw: RawSpan, max_depth: int) -> Span:
    """Content of a shape that is not known counts as absent. Raises ValueError for nesting past the limit."""
    attributes = raw.attributes
    kind = _kind(attributes)
    fields: JsonObject = {"thread": _name(attributes, *_THREAD), "user": _name(attributes, *_USER)}
    if kind:
        entity = ("traceloop.entity.name",) if kind == "agent" else ()
        fields |= {
            "kind": kind,
            "error": None
            if raw.failure is None
            else raw.failure or _name(attributes, "error.type") or "The span failed.",
            "declared_agent": _name(raw.resource, "runjury.agent"),
            "agent": _name(attributes, "gen_ai.agent.name", "agent.name", *entity),
            "service": _name(raw.resource, "service.name"),
            "release": _name(raw.resource, "service.version"),
        }
    if kind == "tool":
        fields["calls"] = [_tool_call(raw, fields["error"], max_depth)]
    elif kind == "retriever":
        passages = (text_of(d.get("document.content")) for d in indexed.members(attributes, "retrieval.documents."))
        fields["context"] = [passage for passage in passages if passage] or None
    elif kind:
        fields |= _conversation(attributes, kind, max_depth)
    return Span(id=raw.id, parent=raw.parent, remote_parent=raw.remote_parent, start=raw.start, end=raw.end, **fields)


def _kind(attributes: JsonObject) -> Kind | None:
    named = [str(attributes[key]).lower() for key in _KIND_KEYS if key in attributes]
    if kind := next((_KINDS[name] for name in named if name in _KINDS), None):
        return kind
    has_messages = "gen_ai.input.messages" in attributes or "gen_ai.output.messages" in attributes
    if named and not has_messages:
        # An embedding, a reranking or the creation of an agent is no part of what was said.
        return None
    if "gen_ai.tool.name" in attributes:
        return "tool"
    if "gen_ai.request.model" in attributes or any(
        k.startswith(("gen_ai.prompt.0.", "gen_ai.completion.0.")) for k in attributes
    ):
        return "model"
    return ("agent" if "gen_ai.agent.name" in attributes else "chain") if has_messages else None


def _conversation(attributes: JsonObject, kind: Kind, max_depth: int) -> JsonObject:
    asked = _messages(attributes, "input", "prompt", max_depth)
    replied = _messages(attributes, "output", "completion", max_depth)
    fields = read_input(read_messages(asked, "user", max_depth)) if asked else {}
    replies = read_messages(replied, "assistant", max_depth) if replied else []
    several = kind == "model" and len(replies) > 1 and _are_choices(replies, attributes, max_depth)
    fields |= read_choices(replies) if several else read_output(replies)
    if kind in CONTAINERS:
        for given, side, read in ((asked, "input", values.question_in), (replied, "output", values.answer_in)):
            if not given:
                fields |= read(*_free_form(attributes, side), max_depth)
    fields["cut_off"] = fields.get("cut_off") or _cut_off(attributes, max_depth)
    if instructions := attributes.get("gen_ai.system_instructions"):
        fields["instructions"] = text_of(parsed(instructions, max_depth) or instructions)
    tokens = {"input_tokens": _count(attributes, _INPUT_TOKENS), "output_tokens": _count(attributes, _OUTPUT_TOKENS)}
    usage = Usage(**tokens) if any(count is not None for count in tokens.values()) else None
    return {**fields, "usage": usage, "tools": _tools(attributes, max_depth) or None}


def _are_choices(replies: list[Said], attributes: JsonObject, max_depth: int) -> bool:
    """Some instrumentations write the text and the calls of one reply as messages of their own."""
    parameters = objects(parsed(attributes.get("llm.invocation_parameters"), max_depth))
    if len(replies) in (attributes.get("gen_ai.request.choice.count"), *(given.get("n") for given in parameters)):
        return True
    return all(said.finish_reason for said in replies) and len({bool(said.calls) for said in replies}) == 1


def _cut_off(attributes: JsonObject, max_depth: int) -> CutOff | None:
    """By the span's own finish reason, or that of its first choice."""
    given = next((attributes[key] for key in _FINISH_REASONS if key in attributes), None)
    reasons = parsed(given, max_depth) or given
    first = reasons[0] if isinstance(reasons, list) and reasons else reasons
    return cut_off_by(first) if isinstance(first, str) else None


def _messages(attributes: JsonObject, side: str, older_name: str, max_depth: int) -> Any:
    return (
        attributes.get(f"gen_ai.{side}.messages")
        or indexed.openinference_messages(attributes, f"llm.{side}_messages.")
        or indexed.openllmetry_messages(attributes, f"gen_ai.{older_name}.", max_depth)
    )


def _free_form(attributes: JsonObject, side: str) -> tuple[Any, bool]:
    """The value, and whether it is JSON. OpenInference leaves out the type of plain text, and often that of JSON."""
    if (value := attributes.get(f"{side}.value")) is None:
        return attributes.get(f"traceloop.entity.{side}"), True
    mime_type = attributes.get(f"{side}.mime_type")
    return value, mime_type == "application/json" if mime_type else str(value).startswith(('{"', '[{"'))


def _tool_call(raw: RawSpan, error: str | None, max_depth: int) -> ToolCall:
    attributes = raw.attributes
    arguments = attributes.get("gen_ai.tool.call.arguments", _free_form(attributes, "input")[0])
    return ToolCall(
        id=_name(attributes, "gen_ai.tool.call.id", "tool_call.id", "tool.id"),
        name=_name(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name")
        or raw.name.removeprefix("execute_tool "),
        arguments=values.arguments_in(arguments, attributes.get("tool.parameters"), max_depth),
        result=revealed(attributes.get("gen_ai.tool.call.result", _free_form(attributes, "output")[0])),
        error=error,
    )


def _tools(attributes: JsonObject, max_depth: int) -> list[JsonObject]:
    if defined := attributes.get("gen_ai.tool.definitions"):
        return objects(parsed(defined, max_depth))
    schemas = [parsed(tool.get("tool.json_schema"), max_depth) for tool in indexed.members(attributes, "llm.tools.")]
    return objects(schemas) or [
        {
            **{name: f.get(name) for name in ("name", "description")},
            "parameters": parsed(f.get("parameters"), max_depth),
        }
        for f in indexed.members(attributes, "llm.request.functions.")
    ]


def _name(attributes: JsonObject, *keys: str) -> str | None:
    for key in keys:
        if key in attributes and (name := as_text(revealed(attributes[key]))):
            return name[:500]
    return None


def _count(attributes: JsonObject, keys: tuple[str, ...]) -> int | None:
    return next((count for key in keys if isinstance(count := attributes.get(key), int) and 0 <= count < 2**31), None)
