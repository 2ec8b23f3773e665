"""What is wrong with a large document, found without validating all of it.

Validating a million scenarios takes gigabytes, so a large document's lists are counted first. Pydantic also collects
every error, at a kilobyte each, so a mistake that every case repeats is looked for in the document's beginning. A small
document is left to its route, which reports all its mistakes.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from pydantic import BaseModel, ValidationError

from runjury_base.field_errors import explain
from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError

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
