"""Reads what a check's function returns."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

from runjury.functions.tracebacks import showable
from runjury_base.documents import JsonObject

_FORMS = "a check returns True or False, a score from 0 to 1, or a pair of either and a reason"


def read_verdict(returned: object) -> JsonObject:
    """`passed`, `score` or both, and perhaps a `reason`. Raises ValueError: nothing counts for merely being truthy."""
    match returned:
        case Mapping():
            fields = {name: _plain(returned.get(name)) for name in ("passed", "score", "reason")}
        case (verdict, reason):
            fields = _as_fields(_plain(verdict)) | {"reason": reason}
        case _:
            fields = _as_fields(_plain(returned))
    fields = {name: value for name, value in fields.items() if value is not None}
    if not fields.keys() & {"passed", "score"}:
        raise ValueError(f"a mapping needs `passed` or `score`. Otherwise, {_FORMS}")
    if not isinstance(fields.get("passed", True), bool):
        raise ValueError("`passed` must be True or False")
    if "score" in fields:
        fields["score"] = _score(fields["score"])
    if not isinstance(fields.get("reason", ""), str):
        raise ValueError("the reason must be text")
    if "reason" in fields:
        fields["reason"] = showable(fields["reason"])
    return fields


def _as_fields(verdict: object) -> JsonObject:
    if isinstance(verdict, bool):
        return {"passed": verdict}
    if isinstance(verdict, Real):
        return {"score": verdict}
    raise ValueError(f"it is {'None' if verdict is None else f'of the type {type(verdict).__name__}'}, and {_FORMS}")


def _score(given: Any) -> float:
    if isinstance(given, bool) or not isinstance(given, Real):
        raise ValueError("the score must be a number")
    if not 0 <= (score := float(given)) <= 1:
        raise ValueError(f"the score is {score:g}, and must be from 0 to 1")
    return score


def _plain(value: Any) -> Any:
    """numpy's and torch's single values as Python's."""
    return value.item() if getattr(value, "ndim", None) == 0 else value
