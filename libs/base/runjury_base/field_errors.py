"""Pydantic's validation errors, reworded for the person who wrote the document.

A large document is not validated whole. A million scenarios take gigabytes, so its lists are counted first. Pydantic
also collects every error, at a kilobyte each, so a mistake that every case repeats is looked for in its beginning.
"""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import islice
from operator import getitem
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from runjury_base.documents import IDENTIFIER_PATTERN
from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Location

_WORDING = {
    "missing": "is required",
    "string_pattern_mismatch": "is not written in the form that is needed here",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "int_from_float": "must be a whole number",
    "int_parsing_size": "is too large a number",
    "float_parsing": "must be a number",
    "string_type": "must be text",
    "list_type": "must be a list",
    "dict_type": "must be a mapping of names to values",
    "model_type": "must be a mapping of fields",
    "model_attributes_type": "must be a mapping of fields",
}


def explain(error: Mapping[str, Any], document_type: Any) -> FieldError:
    """Name the place and the cause. Of the input, only a mistyped name is ever quoted: a value may be a secret."""
    location, fields = _follow(document_type, error["loc"])
    context = error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            message = f"unknown field{suggest(str(location[-1]), fields)}"
        case "union_tag_invalid":
            kinds = [kind.strip(" '") for kind in context["expected_tags"].split(",")]
            location, message = [*location, "kind"], f"unknown kind{suggest(context['tag'], kinds)}"
        case "union_tag_not_found":
            location, message = [*location, "kind"], "is required"
        case "value_error":
            message = str(context["error"])
        case "too_short" | "string_too_short" if context["min_length"] == 1:
            message = "must not be empty"
        case "too_short":
            message = f"must have at least {context['min_length']} entries"
        case "too_long":
            message = f"must have at most {context['max_length']} entries"
        case other:
            message = _WORDING.get(other) or error["msg"].replace("Input should", "must").replace(
                "String should", "must"
            )
    return FieldError.at(location, message)


def naming_the_check(error: FieldError, document: Any) -> FieldError:
    """An error inside a live check also says the check's name, where that is a valid one."""
    if "live_checks" not in error.location:
        return error
    try:
        name = reduce(getitem, [*error.location[: error.location.index("live_checks") + 2], "name"], document)
    except (LookupError, TypeError):
        return error
    is_valid = isinstance(name, str) and re.fullmatch(IDENTIFIER_PATTERN, name)
    return FieldError.at(error.location, f"{error.message} (in the check {name!r})") if is_valid else error


def suggest(typed: str, names: Iterable[str]) -> str:
    """The end of a sentence about a name that does not exist: the nearest one, or else the choice."""
    known = sorted(names)
    if nearest := difflib.get_close_matches(typed[:100].lower(), known, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; the choice is: {', '.join(known[:30])}" if known else ""


def _follow(annotation: Any, path: Location) -> tuple[list[str | int], list[str]]:
    """Return the path without pydantic's union tags, and the fields of the last model on it."""
    location: list[str | int] = []
    fields: list[str] = []
    for part in path:
        options = _options(annotation)
        if len(options) > 1:
            named = (option for option in options if part in (_kind(option), getattr(option, "__name__", None)))
            annotation = next(named, Any)
            continue
        if part != "[key]":
            location.append(part)
        if isinstance(options[0], type) and issubclass(options[0], BaseModel):
            declared = {field.alias or name: field.annotation for name, field in options[0].model_fields.items()}
            annotation, fields = declared.get(str(part), Any), list(declared)
        else:
            annotation = (get_args(options[0]) or [Any])[-1]
    return location, fields


def _options(annotation: Any) -> list[Any]:
    if hasattr(annotation, "as_union"):
        return _options(annotation.as_union())
    if get_origin(annotation) is Annotated:
        return _options(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [option for member in get_args(annotation) if member is not NoneType for option in _options(member)]
    return [annotation]


def _kind(option: Any) -> object:
    field = getattr(option, "model_fields", {}).get("kind")
    return field and field.default


MANY_VALUES = 20_000
"""A document with more is large."""

_LIMITED = {
    "scenarios": ("max_scenarios", "scenarios"),
    "steps": ("max_steps", "steps"),
    "checks": ("max_checks", "checks"),
    "last_step_checks": ("max_checks", "checks"),
    "methods": ("max_checks", "checks"),
    "live_checks": ("max_live_checks", "checks"),
    "cases": ("max_cases", "cases"),
    "conversations": ("max_cases", "cases"),
    "tools": ("max_tools", "tools"),
}
# Under any other field these names may be a user's own, as in a tool's parameters.
_HOLDERS = ("suite", "agents", "evaluations", "test_set", "scenarios", "steps")


def limit_at(location: Sequence[str | int]) -> tuple[str, str] | None:
    """The limit on a list at this place of any document, and its unit."""
    *parents, last = location
    return _LIMITED.get(str(last)) if all(isinstance(part, int) or part in _HOLDERS for part in parents) else None


def long_lists(document: Any, limits: Limits, *, whole: bool = True) -> Iterator[FieldError]:
    """Unless the document is `whole`, its lists may go on, so no length is given."""
    if not isinstance(document, dict):
        return
    for name, value in document.items():
        if isinstance(value, list) and (limit := _LIMITED.get(name)) and len(value) > getattr(limits, limit[0]):
            length = f"{len(value):,} " if whole else ""
            yield FieldError.at([name], f"{length}is past {limits.describe(*limit)}")
        elif name in _HOLDERS and isinstance(value, list):
            for at, member in enumerate(value):
                for error in long_lists(member, limits, whole=whole):
                    yield error.under(name, at)
        elif name in _HOLDERS:
            yield from (error.under(name) for error in long_lists(value, limits, whole=whole))


_TRIED_VALUES, _MOST_FIELDS = 2000, 200


def repeated_errors(document: Any, shape: type[BaseModel]) -> list[FieldError]:
    """Empty unless there are more than a refusal lists. A few might come only from cutting the document."""
    try:
        shape.model_validate(_Beginning().of(document))
    except ValidationError as failure:
        if failure.error_count() > MOST_ERRORS:
            return [explain(error, shape) for error in failure.errors()[:MOST_ERRORS]]
    return []


class _Beginning:
    def __init__(self) -> None:
        self._values = 0

    def of(self, value: Any) -> Any:
        self._values += 1
        if isinstance(value, dict):
            return {name: self.of(member) for name, member in islice(value.items(), _MOST_FIELDS)}
        if not isinstance(value, list):
            return value
        kept: list[Any] = []
        for member in value:
            if self._values > _TRIED_VALUES and len(kept) > MOST_ERRORS:
                break
            kept.append(self.of(member))
        return kept
