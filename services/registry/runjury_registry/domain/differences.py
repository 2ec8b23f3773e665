"""What applying a suite changes in a model, an agent or an evaluation, and whose work it would undo."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from runjury_base.documents import JsonObject
from runjury_base.ids import digest
from runjury_registry.domain.sameness import canonical

_LISTS = {
    "agents": "agent",
    "cases": "case",
    "live_checks": "live check",
    "methods": "method",
    "scenarios": "scenario",
    "tools": "tool",
    "variables": "variable",
}
_NAMING_FIELDS = ("title", "question", "name", "kind")
_NAME_CHARACTERS = 80


class Part(NamedTuple):
    """A field, or one member of a list such as `scenarios`."""

    label: str
    content: str
    """A digest."""
    size: int
    """How many steps and checks it holds."""


Parts = dict[str, Part]
"""By a digest of what names each."""


class Changed(NamedTuple):
    label: str
    change: Literal["added", "changed", "removed"]
    undoes: bool


def parts_of(document: JsonObject) -> Parts:
    fields = {**document, **document.get("test_set", {})}
    fields.pop("test_set", None)
    parts: Parts = {}
    seen: Counter[tuple[str, str]] = Counter()
    for field, value in fields.items():
        noun = _LISTS.get(field)
        for member in value if noun else [value]:
            name = _name_of(member) if noun else ""
            seen[field, name] += 1
            label = f"the {noun} {name[:_NAME_CHARACTERS]!r}" if noun else field
            size = _size_of(member) if field == "scenarios" else 0
            parts[_short(field, name, seen[field, name])] = Part(label, _short(field, canonical(member)), size)
    return parts


def contents_of(parts: Parts) -> dict[str, str]:
    """What is kept of a suite for the next one. It holds no text."""
    return {key: part.content for key, part in parts.items()}


def changes(before: Parts, after: Parts, applied: Mapping[str, str] | None) -> Iterator[Changed]:
    """`applied` is what the last suite left. Where that is unknown, a change counts only if something is missing."""
    # Members with the same name are told apart by their order, which any of them can shift. So content decides.
    safe = {*contents_of(after).values(), *(applied or {}).values()}
    for key, old in before.items():
        new = after.get(key)
        if new and new.content == old.content:
            continue
        shrinks = new is None or new.size < old.size
        undoes = old.content not in safe and (applied is not None or shrinks)
        yield Changed(old.label, "changed" if new else "removed", undoes)
    for key, new in after.items():
        if key not in before:
            yield Changed(new.label, "added", key in (applied or {}))


def _name_of(member: Any) -> str:
    if isinstance(member, str):
        return member
    return str(next(member[field] for field in _NAMING_FIELDS if field in member))


def _size_of(scenario: JsonObject) -> int:
    steps = scenario.get("steps", [])
    return len(steps) + sum(len(holder.get("checks", [])) for holder in (scenario, *steps))


def _short(*parts: str | int) -> str:
    return digest(*parts)[:16]
