"""Holds a call's arguments to its tool's schema, and reports only what is certain.

A validator will not do. Schemas in the wild use Python's and Java's names for types, leave out
`additionalProperties` though no other parameter exists, and get null for whatever is optional.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from runjury_base.documents import JsonObject

_SPELLINGS = {
    "object": "object dict map hashmap",
    "array": "array list tuple set arraylist",
    "string": "string str char text",
    "integer": "integer int long short",
    "number": "number float double decimal",
    "boolean": "boolean bool",
    "null": "null none",
}
_TYPES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_OF_SOMETHING = re.compile(r"\[.*\]|<.*>")
_COMBINING = ("allOf", "anyOf", "oneOf", "$ref", "if", "dependentSchemas", "patternProperties")
_MOST_VISITS = 50_000
"""References and alternatives can make a small schema endless. Past this, nothing more is established."""


@dataclass(frozen=True)
class Mismatch:
    kind: Literal["unknown_parameter", "missing_parameter", "wrong_type"]
    parameter: str
    """A path such as `flights[].date`, so that the same mistake in another item of a list reads the same."""
    given: str = ""
    wanted: str = ""


@dataclass(frozen=True)
class Toolbox:
    schemas: Mapping[str, Any]
    """By a tool's name, the schema of its parameters, or None."""
    complete: bool
    """Whether a name that is not here is known to be no tool's."""


def toolbox_of(definitions: Sequence[JsonObject] | None) -> Toolbox:
    """Reads OpenAI's two forms, Anthropic's and MCP's. A provider's built-in tool has no name to tell its calls by."""
    tools = [inner if isinstance(inner := outer.get("function"), dict) else outer for outer in definitions or ()]
    named = [tool for tool in tools if isinstance(tool.get("name"), str)]
    schemas = {t["name"]: t.get("parameters") or t.get("input_schema") or t.get("inputSchema") for t in named}
    return Toolbox(schemas, complete=definitions is not None and len(named) == len(tools))


def mismatches(arguments: JsonObject, schema: Any) -> list[Mismatch]:
    try:
        return list(dict.fromkeys(_SchemaWalker(schema).visit(arguments, schema, "")))
    except RecursionError:
        return []


class _SchemaWalker:
    def __init__(self, root: Any) -> None:
        self._root = root
        self._visits = 0

    def visit(self, value: Any, schema: Any, path: str, *, partial: bool = False) -> Iterator[Mismatch]:
        """A `partial` schema is one of several that describe the value, so it does not know every parameter."""
        self._visits += 1
        if not isinstance(schema, dict) or self._visits > _MOST_VISITS:
            return
        if path and (wanted := _types(schema)) and not _fits(value, wanted):
            yield Mismatch("wrong_type", path, _type_of(value), " or ".join(wanted))
            return
        combining = [keyword for keyword in _COMBINING if keyword in schema]
        shared = partial or "properties" in schema or len(combining) > 1
        if isinstance(reference := schema.get("$ref"), str):
            yield from self.visit(value, self._resolve(reference), path, partial=shared)
        for part in (parts := _listed(schema.get("allOf"))):
            yield from self.visit(value, part, path, partial=shared or len(parts) > 1)
        if options := _listed(schema.get("anyOf") or schema.get("oneOf")):
            tried = [list(self.visit(value, option, path, partial=shared)) for option in options]
            # The alternative that was meant is the one of the value's own type with the least wrong.
            yield from min(tried, key=lambda found: (any(one.parameter == path for one in found), len(found)))
        if isinstance(value, dict):
            yield from self._members(value, schema, path, closed=not (partial or combining))
        elif isinstance(value, list) and "prefixItems" not in schema:
            for item in value:
                yield from self.visit(item, schema.get("items"), f"{path}[]")

    def _members(self, value: JsonObject, schema: JsonObject, path: str, *, closed: bool) -> Iterator[Mismatch]:
        prefix = f"{path}." if path else ""
        required = [name for name in _listed(schema.get("required")) if isinstance(name, str)]
        yield from (Mismatch("missing_parameter", prefix + name) for name in required if name not in value)
        if not isinstance(known := schema.get("properties"), dict):
            return
        # A tool that lists no parameters takes none, but an object inside it that lists none is free in form.
        closed = closed and schema.get("additionalProperties", bool(path) and not known) is False
        for name, member in value.items():
            if name not in known and name not in required and closed:
                yield Mismatch("unknown_parameter", prefix + name)
            elif member is not None or name in required:
                yield from self.visit(member, known.get(name), prefix + name)

    def _resolve(self, reference: str) -> Any:
        start, *names = reference.split("/")
        found = self._root if start == "#" else None
        for name in names:
            found = found.get(name) if isinstance(found, dict) else None
        return found


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _types(schema: JsonObject) -> list[str]:
    """Empty when anything goes, as it does for `any` and for a name that means nothing here."""
    written = _listed(schema.get("type")) or [schema.get("type")]
    names = [
        _TYPES.get(_OF_SOMETHING.sub("", n[:100]).strip().lower()) if isinstance(n, str) else None for n in written
    ]
    if None in names:
        return []
    return [*filter(None, names), *(["null"] if schema.get("nullable") or schema.get("default", 0) is None else [])]


def _fits(value: Any, wanted: Sequence[str]) -> bool:
    given = _type_of(value)
    return given in wanted or (given == "integer" and "number" in wanted)


def _type_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    kinds = ((bool, "boolean"), (int, "integer"), (str, "string"), (list, "array"), (dict, "object"))
    return next((name for kind, name in kinds if isinstance(value, kind)), "null")
