"""A Responses reply, whole or as events, read as a chat completion."""

from collections import defaultdict

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_contracts.turns.chat import cut_off_by
from runjury_models.chat.choice import as_object, objects_in
from runjury_models.chat.conversation import as_extra, others, text_at
from runjury_models.chat.foreign import BETWEEN_PARTS, ForeignBuilder, chat_usage, count_in, error_in, has_counts
from runjury_models.chat.fragments import CallFragments
from runjury_models.failures import BrokenReply, error_words
from runjury_models.responses.items import CALLS, PROTOCOL, built_in_call, read_call, result_in

LAST_EVENTS = ("response.completed", "response.incomplete")
_FIELDS = {
    "response.output_text.delta": "content",
    "response.refusal.delta": "refusal",
    "response.reasoning_text.delta": "reasoning_content",
    "response.reasoning_summary_text.delta": "reasoning_content",
}
_ARGUMENTS = ("response.function_call_arguments.delta", "response.custom_tool_call_input.delta")
_STATUSES = {
    "rate_limit_exceeded": 429,
    "insufficient_quota": 429,
    "context_length_exceeded": 400,
    "invalid_prompt": 400,
    "server_error": 500,
}


class ResponseBuilder(ForeignBuilder):
    """Text is read as it comes. The last event repeats the whole reply, and all else is taken from there."""

    noun = "a response"

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._streamed: defaultdict[str, list[str]] = defaultdict(list)
        self._parts: dict[str, object] = {}
        """For each field, the part that its last text belonged to."""
        self._items: list[JsonObject] = []

    def _read(self, document: JsonObject, streamed: bool) -> None:
        kind = str(document.get("type"))
        if streamed and kind in _FIELDS:
            self._read_text(_FIELDS[kind], document)
        elif kind == "error" or document.get("error"):
            raise error_in(document.get("error") or others(document, ("type",)), "code", _STATUSES, streamed)
        elif not streamed:
            if "output" not in document:
                raise BrokenReply("the reply is not a response (it has no output)", error_words(document))
            self._read_response(document, streamed)
        elif kind in (*LAST_EVENTS, "response.failed"):
            status = {"status": kind.removeprefix("response.")}
            self._read_response(status | as_object(document.get("response"), "the response"), streamed)
        elif kind == "response.output_item.done":
            self._items.append(as_object(document.get("item"), "an item"))
        elif kind == "response.output_item.added":
            item = as_object(document.get("item"), "an item")
            if item.get("type") in CALLS and item.get("name"):
                self._say(tool_calls=[{**read_call({"input": "", **item}, ()), "index": document.get("output_index")}])
        elif kind in _ARGUMENTS:
            fragment = {"index": document.get("output_index"), "function": {"arguments": document.get("delta")}}
            self._say(tool_calls=[fragment])

    def _read_text(self, field: str, event: JsonObject) -> None:
        if not (text := text_at(event, "delta", ())):
            return
        part = event.get("output_index"), event.get("summary_index")
        if self._parts.get(field, part) != part:
            text = BETWEEN_PARTS + text
        self._parts[field] = part
        self._streamed[field].append(text)
        self._say(**{field: text})

    def _read_response(self, response: JsonObject, streamed: bool) -> None:
        if response.get("error") or response.get("status") == "failed":
            raise error_in(response.get("error") or "the response failed", "code", _STATUSES, streamed)
        items = objects_in(response, "output") or self._items
        for field, text in _texts_of(items).items():
            self._complete_text(field, text)
        self._read_echo(items)
        calls = self._read_calls(items)
        if has_counts(usage := response.get("usage")):
            self._add_usage(_read_usage(usage))
        self._finish(_finish_reason(response, items) or ("tool_calls" if calls else "stop"))
        self.has_ended = True

    def _complete_text(self, field: str, text: str) -> None:
        sent = "".join(self._streamed[field])
        if text.startswith(sent) and text != sent:
            self._say(**{field: text[len(sent) :]})
        elif text.strip() not in sent:
            # A caller that is passed the provider's events gets both, so the checks read both.
            self._choice(1).add({"delta": {field: text}}, streamed=True)

    def _read_echo(self, items: list[JsonObject]) -> None:
        """The annotations, and what the provider needs back."""
        thoughts = [item for item in items if item.get("type") == "reasoning"]
        messages = [item for item in items if item.get("type") == "message"]
        parts = (part for message in messages for part in objects_in(message, "content"))
        if annotations := [_read_annotation(one) for part in parts for one in objects_in(part, "annotations")]:
            self._say(annotations=annotations)
        if thoughts:
            # Reasoning is refused back unless the item that followed it has its id.
            known = {name: messages[0][name] for name in ("id", "phase") if messages and messages[0].get(name)}
            self._say(reasoning_details=thoughts, **as_extra(PROTOCOL, known))

    def _read_calls(self, items: list[JsonObject]) -> bool:
        """Says whether any is left to the caller."""
        has_reasoned = any(item.get("type") == "reasoning" for item in items)
        answered = {str(item.get("call_id")) for item in items if str(item.get("type")).endswith("_output")}
        calls = []
        for position, item in enumerate(items):
            kind = text_at(item, "type", ("output", position))
            if kind in ("message", "reasoning"):
                continue
            if kind in CALLS:
                call = read_call(item, ("output", position))
                calls.append(call if has_reasoned else others(call, ("extra_content",)))
            elif kind.endswith("_output") and self._note_result(item.get("call_id"), result_in(item)):
                continue
            elif kind == "mcp_approval_request" or (item.get("call_id") and str(item["call_id"]) not in answered):
                calls.append(built_in_call(item))
            else:
                self._note_built_in(call := built_in_call(item))
                self._note_result(call["id"], item.get("error") or result_in(item))
        if calls:
            self._first.calls = CallFragments()
            self._say(tool_calls=[{**call, "index": index} for index, call in enumerate(calls)])
        return bool(calls)


def _texts_of(items: list[JsonObject]) -> dict[str, str]:
    """What the items say, by the field of a chat message, joined as the deltas of a stream are."""
    texts: dict[str, list[str]] = {"reasoning_content": [], "content": [], "refusal": []}
    for item in items:
        if item.get("type") == "reasoning":
            texts["reasoning_content"].append(_joined(objects_in(item, "content"), "text"))
            texts["reasoning_content"] += (_joined([part], "text") for part in objects_in(item, "summary"))
        elif item.get("type") == "message":
            texts["content"].append(_joined(objects_in(item, "content"), "text"))
            texts["refusal"].append(_joined(objects_in(item, "content"), "refusal"))
    return {field: BETWEEN_PARTS.join(filter(None, parts)) for field, parts in texts.items()}


def _joined(parts: list[JsonObject], name: str) -> str:
    return "".join(text_at(part, name, ()) for part in parts if part.get(name) is not None)


def _read_annotation(annotation: JsonObject) -> JsonObject:
    if annotation.get("type") == "url_citation":
        return {"type": "url_citation", "url_citation": others(annotation, ("type",))}
    return annotation


def _finish_reason(response: JsonObject, items: list[JsonObject]) -> str | None:
    """None for a reply that is whole."""
    ends_whole = not items or items[-1].get("status") != "incomplete"
    if ends_whole and response.get("status") in (None, "completed"):
        return None
    details = response.get("incomplete_details")
    return cut_off_by(str(details.get("reason")) if isinstance(details, dict) else None) or "interrupted"


def _read_usage(usage: JsonObject) -> JsonObject:
    read = usage.get("input_tokens_details")
    return chat_usage(
        count_in(usage, "input_tokens"),
        count_in(usage, "output_tokens"),
        count_in(read, "cached_tokens"),
        count_in(read, "cache_write_tokens"),
        count_in(usage.get("output_tokens_details"), "reasoning_tokens"),
    )
