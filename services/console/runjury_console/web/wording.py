"""The API's refusals and warnings, in the words of a page.

The API names a place by its path, `scenarios[3].values.lang`, and another field by its name between backticks. A page
says "Scenario 4, value “lang”", and calls a field by its label.
"""

import re

from runjury_base.problems import FieldError, Location, Problem

_ACRONYMS = {"llm": "LLM", "json": "JSON", "http": "HTTP", "url": "URL", "api": "API", "mcp": "MCP"}
_LABELS = {
    "run_as": "key to charge",
    "base_url": "base address",
    "url": "address",
    "cron": "times",
    "user_like": "user",
}
# The keys of these mappings are a user's own names.
_MAPPINGS = {"values": "value", "headers": "header", "metadata": "metadata", "columns": "column", "results": "result"}
_FIELD = re.compile(r"`([a-z]+(?:_[a-z]+)*)`")
_PREDICATE = re.compile(r"(is|must|needs|has|may|can|cannot|could|names|does|holds|takes|forbids|lies) ")
_PLURAL_PREDICATE = re.compile(r"(are|have|take|differ) ")


def sentence(name: str) -> str:
    """One of Runjury's own names, such as `not_contains`, as a label."""
    return _capitalized(_words(name))


def refusal(message: str) -> str:
    """The API words a refusal to follow its field's name. Under the field, it is a sentence of its own."""
    if _PREDICATE.match(message):
        message = f"This {message}"
    elif _PLURAL_PREDICATE.match(message):
        message = f"These {message}"
    return _capitalized(_ended(message))


def placed(error: FieldError) -> str:
    """A refusal or a warning that is shown away from its field, and so has to say where that is."""
    if not error.location:
        return refusal(error.message)
    is_predicate = _PREDICATE.match(error.message) or _PLURAL_PREDICATE.match(error.message)
    return _capitalized(f"{_place(error.location)}{' ' if is_predicate else ': '}{_ended(error.message)}")


def explained(problem: Problem) -> str:
    """All of a refusal, for where there is no form to mark."""
    if not problem.errors or not problem.detail.startswith(str(problem.errors[0])):
        return _labelled(problem.detail)
    return " ".join(map(placed, problem.errors[:3])) + (" There is more to mend." if problem.errors[3:] else "")


def _place(location: Location) -> str:
    parts: list[str] = []
    before: str | int | None = None
    for part in location:
        if isinstance(part, int):
            noun = parts.pop().removesuffix("s") if isinstance(before, str) else "entry"
            parts.append(f"{noun} {part + 1}")
        elif isinstance(before, str) and before in _MAPPINGS:
            parts[-1] = f"{_MAPPINGS[before]} “{part}”"
        else:
            parts.append(_label(part))
        before = part
    return ", ".join(parts)


def _label(name: str) -> str:
    return _LABELS.get(name) or _words(name.removesuffix("_ms"))


def _labelled(text: str) -> str:
    return _FIELD.sub(lambda field: _label(field[1]), text)


def _ended(message: str) -> str:
    return _labelled(message) + ("" if message.endswith((".", "?")) else ".")


def _words(name: str) -> str:
    return " ".join(_ACRONYMS.get(word, word) for word in name.split("_")).strip()


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
