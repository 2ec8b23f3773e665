"""The free-form input and output of a chain, an agent or a tool: plain text, or a function's arguments as JSON."""

from typing import Any

from runjury_base.documents import JsonObject
from runjury_ingest.otlp.messages import objects, parsed, read_input, read_messages, read_output, revealed
from runjury_models.messages import read_arguments

_QUESTIONS = ("messages", "input", "question", "query", "task", "message", "user_input", "prompt")
_ANSWERS = ("answer", "final_output", "output", "result", "response", "content", "text", "messages")
_WRAPPERS = ("inputs", "outputs", "kwargs", "args")


def question_in(value: Any, is_json: bool, max_depth: int) -> JsonObject:
    found = _find(_unpacked(value, is_json, max_depth), _QUESTIONS)
    return read_input(read_messages(found, "user", max_depth)) if isinstance(found, list) else {"message": found}


def answer_in(value: Any, is_json: bool, max_depth: int) -> JsonObject:
    found = _find(_unpacked(value, is_json, max_depth), _ANSWERS)
    return read_output(read_messages(found, "assistant", max_depth)) if isinstance(found, list) else {"answer": found}


def arguments_in(value: Any, parameters: Any, max_depth: int) -> Any:
    """A Python call's `args` and `kwargs` become the tool's named arguments."""
    given = read_arguments(revealed(value), max_depth)
    if not (isinstance(given, dict) and isinstance(given.get("kwargs"), dict) and isinstance(given.get("args"), list)):
        return given
    schema = next(iter(objects(parsed(parameters, max_depth))), {})
    names = list(next(iter(objects(schema.get("properties"))), schema))
    if len(given["args"]) > len(names):
        return {"args": given["args"], **given["kwargs"]}
    return dict(zip(names, given["args"], strict=False)) | given["kwargs"]


def _unpacked(value: Any, is_json: bool, max_depth: int) -> Any:
    return parsed(value, max_depth) if is_json else value


def _find(value: Any, names: tuple[str, ...]) -> str | list[Any] | None:
    """Text or a list of messages, under the names that frameworks use. Nothing is guessed from any other shape."""
    if isinstance(value, str):
        text: str | None = revealed(value)
        return text
    if isinstance(value, list):
        if any(member.keys() & {"role", "type"} for member in objects(value)):
            return value
        return _find(value[0], names) if len(value) == 1 else None
    if isinstance(value, dict):
        for name in (*names, *_WRAPPERS):
            if (found := _find(value.get(name), names)) is not None:
                return found
    return None
