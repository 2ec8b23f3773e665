"""Python's values as JSON, including those of numpy, pandas and the models' own SDKs."""

import dataclasses
import math
from collections.abc import Mapping
from datetime import date
from typing import Any

_MISSING = ("NAType", "NaTType")
"""pandas's own, known by name so that it need not be installed."""


def jsonable(value: Any) -> Any:
    """NaN, the infinities and pandas's missing values become None, and what JSON has no form for becomes its text."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if type(value).__name__ in _MISSING:
        return None
    if isinstance(value, Mapping):
        return {str(key): jsonable(member) for key, member in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [jsonable(member) for member in value]
    if isinstance(value, date):
        return value.isoformat()
    if hasattr(value, "model_dump"):
        return jsonable(value.model_dump())
    if hasattr(value, "tolist"):
        return jsonable(value.tolist())
    if dataclasses.is_dataclass(value):
        return {field.name: jsonable(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return str(value)
