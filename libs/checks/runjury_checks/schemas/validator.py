"""Applies a schema to a value, in bounded time.

It replaces the keywords that jsonschema would skip, get wrong, or apply with backtracking or in quadratic time.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from jsonschema import ValidationError
from jsonschema.validators import extend
from referencing import Registry

from runjury_base.documents import JsonObject
from runjury_checks.patterns.syntax import compiled
from runjury_checks.schemas.formats import has_format
from runjury_checks.schemas.survey import Draft, SchemaSurvey, take_draft
from runjury_checks.text.equality import identity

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
        named = schema.get("properties", {})
        patterns = [compiled(pattern) for pattern in schema.get("patternProperties", {})]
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


_REPLACED = {
    "format": _format,
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "additionalProperties": _additional_properties,
    "uniqueItems": _unique_items,
    "multipleOf": _multiple_of,
}


MOST_CPU_SECONDS = 2.0
"""Alternatives in a recursive schema can double the work at each level of the answer."""

_deadline: ContextVar[float] = ContextVar("deadline")


class TooMuchWork(Exception):
    pass


class PreparedSchema:
    def __init__(self, source: str) -> None:
        document = json.loads(source)
        draft = take_draft(document)
        self.survey = SchemaSurvey(document, draft)
        # Without a registry of its own, the library fetches what it cannot resolve.
        self._validator = _bounded_validator(draft)(document, registry=Registry())

    def misfit(self, value: object) -> str | None:
        """The first place in the schema that the value does not fit. Raises TooMuchWork."""
        _deadline.set(time.thread_time() + MOST_CPU_SECONDS)
        try:
            error = next(self._validator.iter_errors(value), None)
        except RecursionError:
            raise TooMuchWork from None
        return None if error is None else "/".join(map(str, error.absolute_schema_path))


@lru_cache(maxsize=128)
def prepared(source: str) -> PreparedSchema:
    """Raises BadSchema."""
    return PreparedSchema(source)


@cache
def _bounded_validator(draft: Draft) -> Any:
    keywords = {**draft.validator.VALIDATORS, **_REPLACED}
    return extend(draft.validator, {name: _bounded(apply) for name, apply in keywords.items()})  # type: ignore[no-untyped-call]


def _bounded(apply: Callable[..., Any]) -> Callable[..., Any]:
    def apply_in_time(*arguments: Any) -> Any:
        if time.thread_time() > _deadline.get():
            raise TooMuchWork
        return apply(*arguments)

    return apply_in_time
