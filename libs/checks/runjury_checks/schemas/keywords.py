"""The keywords that the jsonschema library would skip, get wrong, or apply with backtracking or in quadratic time."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from jsonschema import ValidationError

from runjury_base.documents import JsonObject
from runjury_checks.json_values import identity
from runjury_checks.patterns.compiling import compiled
from runjury_checks.schemas.formats import has_format

Errors = Iterator[ValidationError]


def _pattern(validator: Any, pattern: str, value: object, schema: JsonObject) -> Errors:
    if isinstance(value, str) and not compiled(pattern).search(value):
        yield ValidationError("does not match")


def _pattern_properties(validator: Any, patterns: JsonObject, value: object, schema: JsonObject) -> Errors:
    if isinstance(value, dict):
        for pattern, subschema in patterns.items():
            for key in filter(compiled(pattern).search, value):
                yield from validator.descend(value[key], subschema, path=key, schema_path=pattern)


def _additional_properties(validator: Any, subschema: object, value: object, schema: JsonObject) -> Errors:
    if isinstance(value, dict):
        named, patterns = schema.get("properties", {}), [compiled(p) for p in schema.get("patternProperties", {})]
        for key in value:
            if key not in named and not any(pattern.search(key) for pattern in patterns):
                yield from validator.descend(value[key], subschema, path=key)


def _unique_items(validator: Any, unique: bool, value: object, schema: JsonObject) -> Errors:
    if unique and isinstance(value, list) and len(set(map(identity, value))) < len(value):
        yield ValidationError("has an item twice")


def _multiple_of(validator: Any, step: float, value: object, schema: JsonObject) -> Errors:
    # In decimal, as both were written: in binary, 19.99 is no multiple of 0.01.
    if validator.is_type(value, "number") and Fraction(repr(value)) % Fraction(repr(step)):
        yield ValidationError("is no multiple")


def _format(validator: Any, name: str, value: object, schema: JsonObject) -> Errors:
    if not has_format(value, name):
        yield ValidationError("has another format")


REPLACED = {
    "format": _format,
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "additionalProperties": _additional_properties,
    "uniqueItems": _unique_items,
    "multipleOf": _multiple_of,
}
