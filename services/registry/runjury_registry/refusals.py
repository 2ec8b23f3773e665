"""Refusals and warnings that several features treat the same way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from runjury_base.problems import FieldError, Refused, invalid
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.spreadsheets import Preview
from runjury_contracts.evaluations.suites import Applied
from runjury_contracts.runs.private import PlannedSuite

Warned = TypeVar("Warned", Applied, EvaluationVersion, PlannedSuite, Preview)


def warned(reply: Warned, more: Iterable[FieldError]) -> Warned:
    return reply.model_copy(update={"warnings": [*reply.warnings, *more]})


def refuse_if_used(identifier: str, uses: Iterable[str]) -> None:
    """Keep a model or an agent from being deleted. A draft is not a use, as the refusal would tell a key of it."""
    if listed := list(dict.fromkeys(uses)):
        raise Refused(409, f"{identifier!r} is still used by {', '.join(listed[:10])}.")


@contextmanager
def errors_moved(move: Callable[[FieldError], FieldError]) -> Iterator[None]:
    """Have the block's field errors point at what the caller sent, such as a row of a file."""
    try:
        yield
    except Refused as refusal:
        if refusal.problem.status != 422 or not refusal.problem.errors:
            raise
        raise invalid(*map(move, refusal.problem.errors)) from None
