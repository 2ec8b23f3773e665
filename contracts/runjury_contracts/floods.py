"""A mistake that a large document repeats, found in its beginning.

Pydantic collects every error, at a kilobyte each, and a program that writes one case wrongly writes them all so.
"""

from itertools import islice
from typing import Any

from pydantic import BaseModel, ValidationError

from runjury_contracts.explain import explain
from runjury_contracts.problems import MOST_ERRORS, FieldError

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
