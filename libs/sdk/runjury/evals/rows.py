"""From a dataset's rows to cases for an agent, or to conversations that were recorded elsewhere."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from runjury.datasets import Dataset, DatasetError, foreign_headers, header_key, json_cell, json_list
from runjury_base.documents import JsonObject
from runjury_base.field_errors import suggest
from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_base.text import as_text
from runjury_grading.promptfoo import checks_in, holds_assertions
from runjury_models.chat.messages import content_text
from runjury_turns.agents.message_forms import as_chat, is_vendors_form
from runjury_turns.agents.reported import read_calls, role_of

_SHARED = {
    "question": "questions prompt input query message",
    "answer": "response output",
    "expected": "expectedanswer expectedresponse reference",
    "keywords": "expectedkeywords",
    "expected_tools": "",
    "messages": "",
    "tools": "",
    "metadata": "",
}
_OF_CASES = _SHARED | {
    "method": "testmethod testingmethod testmethodtype",
    "threshold": "passingscore",
    "conversation": "conversationid conversationnumber",
    "values": "",
}
_OF_RECORDINGS = _SHARED | {
    "title": "id",
    "instructions": "",
    "context": "contexts",
    "tool_calls": "",
    "should_pass": "",
}
"""By field, the other headers that it goes by."""


@dataclass(frozen=True)
class RunRows:
    name: str
    field: str
    """The field of `POST /v1/runs` that takes them."""
    places: list[str]
    documents: list[dict[str, Any]]


def read_rows(dataset: Dataset, columns: Mapping[str, str | None], *, asked: bool, tools: object = None) -> RunRows:
    """`asked` says that an agent will answer. Raises DatasetError, which names every malformed row."""
    if not dataset.table.rows:
        raise DatasetError(dataset.name, "there are no rows in it")
    try:
        fields = _fields(dataset.table.columns, columns, asked)
    except ValueError as error:
        raise DatasetError(dataset.name, str(error)) from None
    rows = RunRows(dataset.name, "cases" if asked else "conversations", [], [])

    def add(place: str, row: Mapping[str, str]) -> None:
        # An empty answer is an answer. Any other empty cell says nothing.
        cells = {fields[header]: cell for header, cell in row.items() if header in fields}
        cells = {field: cell for field, cell in cells.items() if cell.strip() or field == "answer"}
        others = {header: cell for header, cell in row.items() if header not in fields and cell.strip()}
        document = _case(cells, others, row) if asked else _recording(cells, others, tools)
        rows.places.append(place)
        rows.documents.append({name: value for name, value in document.items() if value is not None})

    dataset.read_rows(add)
    return rows


def _fields(headers: Sequence[str], given: Mapping[str, str | None], asked: bool) -> dict[str, str]:
    """By header, its field. A header that is the field's own name goes before its other names."""
    known = _OF_CASES if asked else _OF_RECORDINGS
    for field, header in given.items():
        if field not in known:
            raise ValueError(f"`columns` goes from field to header, and {field!r} is no field{suggest(field, known)}")
        if header and header not in headers:
            raise ValueError(f"there is no column {header!r}{suggest(header, headers)}")
    found = {header: field for field, header in given.items() if header}
    for field in (field for field in known if field not in given):
        free = [header for header in headers if header not in found]
        named = [header for header in free if header_key(header) == header_key(field)]
        named = named or [header for header in free if header_key(header) in known[field].split()]
        named = named or foreign_headers(field, free)
        if len(named) > 1:
            raise ValueError(f"{named[0]!r} or {named[1]!r} could be the {field}; choose with `columns`")
        found |= dict.fromkeys(named, field)
    _require_columns(set(found.values()), headers, asked)
    return found


def _require_columns(fields: set[str], headers: Sequence[str], asked: bool) -> None:
    choice = ", ".join(map(repr, headers[:30]))
    if "messages" in fields:
        if asked:
            raise ValueError("its `messages` are recorded conversations, which no agent is asked; leave out `agent`")
    elif "question" not in fields:
        raise ValueError(f"no column holds the question or the messages; name one with `columns`, out of {choice}")
    elif not asked and "answer" not in fields:
        raise ValueError(f"it has no answers to grade; give an `agent` to ask, or name in `columns` one of {choice}")


def _case(cells: Mapping[str, str], others: Mapping[str, str], row: Mapping[str, str]) -> dict[str, Any]:
    if "question" not in cells:
        raise ValueError("has no question")
    variables = {header: cell for header, cell in others.items() if header.startswith("values.")}
    assertions = {header: cell.strip() for header, cell in others.items() if holds_assertions(header)}
    rest = {header: cell for header, cell in others.items() if header not in variables and header not in assertions}
    method = cells.get("method")
    return {
        "question": cells["question"],
        "expected": cells.get("expected") or cells.get("answer") or None,
        "keywords": _items(cells.get("keywords")),
        "tools": _items(cells.get("expected_tools") or cells.get("tools")),
        "method": method and (json_cell(method, dict) or method),
        "checks": [check for cell in assertions.values() for check in checks_in(cell, row)] or None,
        "threshold": cells.get("threshold"),
        "conversation": cells.get("conversation"),
        "values": _object(cells, "values") | {name.removeprefix("values."): v for name, v in variables.items()},
        "metadata": _metadata(cells, rest),
    }


def _recording(cells: Mapping[str, str], others: Mapping[str, str], tools: object) -> dict[str, Any]:
    if any(map(holds_assertions, others)):
        raise ValueError("has promptfoo's assertions, which are read only where an `agent` is asked")
    history = _objects(cells, "messages") or []
    if not history and (absent := [field for field in ("question", "answer") if field not in cells]):
        raise ValueError("has no messages" if len(absent) == 2 else f"has no {absent[0]}")
    last = _last_turn(cells)
    # Messages are the history before the question and the answer, unless these only repeat how the messages end.
    if history and cells.get("answer", "") in ("", _last_text(history)):
        last = []
    elif history and history[-1] == {"role": "user", "content": cells.get("question")}:
        history.pop()
    if last and _objects(cells, "tool_calls") == [] and last[-1]["role"] == "assistant":
        # That there were none is not the same as that they are not reported.
        last[-1]["tool_calls"] = []
    context = cells.get("context")
    return {
        "title": cells.get("title", "")[:200] or None,
        "messages": [*_message("system", cells.get("instructions")), *history, *last],
        "tools": _objects(cells, "tools") if "tools" in cells else tools,
        "context": context and _passages(context),
        "expected": cells.get("expected"),
        "keywords": _items(cells.get("keywords")),
        "expected_tools": _items(cells.get("expected_tools")),
        "should_pass": cells.get("should_pass"),
        "metadata": _metadata(cells, others),
    }


def _last_text(messages: Sequence[JsonObject]) -> str | None:
    """None for malformed ones, which the server refuses with their place."""
    try:
        return content_text(as_chat(messages)[-1][1].get("content"))
    except (Refused, ValueError, IndexError):
        return None


def _last_turn(cells: Mapping[str, str]) -> list[JsonObject]:
    """An answer that is messages may have the question and the calls itself."""
    question = cells.get("question")
    if not (messages := _answers_messages(cells.get("answer"))):
        return [*_message("user", question), *_calls(cells), *_message("assistant", cells.get("answer"))]
    start = max((at + 1 for at, one in enumerate(messages) if one.get("role") == "user"), default=0)
    asked = messages[:start] or _messages_in(question) or _message("user", question)
    said = messages[start:]
    return [*asked, *_calls(cells, besides=said), *said]


def _answers_messages(cell: str | None) -> list[JsonObject]:
    """An answer that is a response, Anthropic's message, or a list of messages in any form."""
    messages = _messages_in(cell)
    is_chat = len(messages) > 1 and all(map(role_of, messages))
    if not (is_chat or any(map(is_vendors_form, messages))):
        return []
    try:
        read = [one for _, one in as_chat(messages)]
    except Refused as refusal:
        raise ValueError(f"the answer cannot be read: {refusal}") from None
    if any(one.get("role") == "user" for one in read):
        return read
    # It may be only the last of the model's replies, so that it shows no call does not say that there was none.
    return [{name: part for name, part in one.items() if part or name != "tool_calls"} for one in read]


def _messages_in(cell: str | None) -> list[JsonObject]:
    if not cell or not cell.startswith(("[", "{")):
        return []
    found = json_list(cell, dict) or [json_cell(cell, dict) or {}]
    return found if all("role" in one or is_vendors_form(one) for one in found) else []


def _message(role: str, text: str | None) -> list[dict[str, Any]]:
    return [] if text is None else [{"role": role, "content": text}]


def _calls(cells: Mapping[str, str], besides: Sequence[JsonObject] = ()) -> Iterator[dict[str, Any]]:
    """Without those of a tool that the messages `besides` call."""
    shown = {call.name for call in read_calls(list(besides), Limits().max_depth)} if besides else set()
    for at, call in enumerate(_objects(cells, "tool_calls") or ()):
        called = call["function"] if isinstance(call.get("function"), dict) else call
        if not isinstance(called.get("name"), str):
            raise ValueError(f"tool_calls[{at}] has no name")
        if called["name"] in shown:
            continue
        function = {"name": called["name"], "arguments": as_text(called.get("arguments", called.get("args", {})))}
        yield {"role": "assistant", "tool_calls": [{"id": f"call_{at}", "type": "function", "function": function}]}
        result = {"error": call["error"]} if call.get("error") else call.get("result")
        if result is not None:
            yield {"role": "tool", "tool_call_id": f"call_{at}", "content": as_text(result)}


def _metadata(cells: Mapping[str, str], others: Mapping[str, str]) -> dict[str, str]:
    given = json_cell(cells.get("metadata", "{}"), dict)
    named = {"metadata": cells["metadata"]} if given is None else given
    return {**others, **{name: as_text(value) for name, value in named.items()}}


def _passages(cell: str) -> list[str]:
    return [cell] if (passages := json_cell(cell, list)) is None else list(map(as_text, passages))


def _items(cell: str | None) -> list[Any] | None:
    if cell is None:
        return None
    if (items := json_cell(cell, list)) is None:
        return [item.strip() for item in re.split(r"[|\n]", cell) if item.strip()]
    return list(items)


def _object(cells: Mapping[str, str], field: str) -> dict[str, Any]:
    if (members := json_cell(cells.get(field, "{}"), dict)) is None:
        raise ValueError(f"the {field} must be a JSON object")
    return dict(members)


def _objects(cells: Mapping[str, str], field: str) -> list[dict[str, Any]] | None:
    if field not in cells:
        return None
    if (items := json_list(cells[field], dict)) is None:
        raise ValueError(f"the {field} must be a JSON list of objects")
    return items
