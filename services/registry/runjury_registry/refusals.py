"""What several features share in finding errors, placing them in a document, and refusing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Location, Refused, invalid
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.spreadsheets import Preview
from runjury_contracts.evaluations.suites import Applied
from runjury_contracts.runs.private import PlannedSuite

Warned = TypeVar("Warned", Applied, EvaluationVersion, PlannedSuite, Preview)
Item = TypeVar("Item")
Rest = TypeVarTuple("Rest")


def located(items: Iterable[Item], *place: str | int) -> Iterator[tuple[Location, Item]]:
    """Each item of the list at that place, with its own location."""
    return (([*place, position], item) for position, item in enumerate(items))


def under(errors: Iterable[FieldError], *place: str | int) -> Iterator[FieldError]:
    return (error.under(*place) for error in errors)


def in_each(
    field: str, items: Iterable[Item], find: Callable[[Item, *Rest], Iterable[FieldError]], *rest: *Rest
) -> Iterator[FieldError]:
    """What `find(item, *rest)` says of each item of a list field, at the item's place."""
    for position, item in enumerate(items):
        yield from under(find(item, *rest), field, position)


def too_many(field: str, count: int, limits: Limits, unit: str | None = None) -> list[FieldError]:
    """The error of a list field that is past the limit for its unit, which by default is its name."""
    limit = f"max_{unit or field}"
    if count <= getattr(limits, limit):
        return []
    return [FieldError.at([field], f"{count:,} is past {limits.describe(limit, unit or field)}")]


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
